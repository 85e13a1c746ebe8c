package io.sediment.dataframes;

import io.sediment.rrd.Chunk;
import java.util.List;

/** Consecutive rows of a frame that can be computed by themselves, from a few chunks. */
interface Piece {
  List<ChunkAddress> chunks();

  /**
   * Writes rows until there are no more or the writer is full.
   *
   * @param chunks decoded, in the order of {@link #chunks()}
   * @return the pieces that hold the rest of the rows
   */
  List<Piece> write(List<Chunk> chunks, BatchWriter out);
}
