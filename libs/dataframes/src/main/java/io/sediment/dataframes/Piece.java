package io.sediment.dataframes;

import io.sediment.rrd.Chunk;
import java.util.List;

/** Consecutive rows of a frame that can be computed by themselves, from a few chunks. */
interface Piece {
  List<ChunkAddress> chunks();

  /**
   * Writes the first rows, which are all of them unless the writer fills up or more chunks are
   * needed.
   *
   * @param chunks decoded, in the order of {@link #chunks()}
   * @return the pieces that hold the rest of the rows
   */
  List<Piece> write(List<Chunk> chunks, BatchWriter out);
}
