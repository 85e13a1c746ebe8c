package io.sediment.dataframes;

import io.sediment.datasets.FileRange;
import io.sediment.rows.DataException;
import io.sediment.rrd.RrdException;
import io.sediment.schemas.log.ErrorCode;

/** One chunk of a layer. */
record ChunkAddress(DatasetSource.Layer layer, int position) {
  /** A footer may state anything. Beyond this, a size only needs to stay too large. */
  private static final long HUGE = 1L << 36;

  private static final long BYTES_A_CHUNK = 2 << 10;
  private static final long BYTES_A_ROW = 32;

  long storedBytes() {
    return capped(layer.chunks().getSizes(position));
  }

  long decodedBytes() {
    return capped(layer.chunks().getUncompressedSizes(position));
  }

  /** The heap that it takes to read the chunk and to order its rows. */
  long heapBytes() {
    long rows = capped(layer.chunks().getRowCounts(position));
    return storedBytes() + decodedBytes() + BYTES_A_CHUNK + BYTES_A_ROW * rows;
  }

  FileRange rangeIn(Scratch memory) {
    return new FileRange(
        layer.file(), layer.chunks().getOffsets(position), memory.take((int) storedBytes()));
  }

  DataException blame(RrdException fault) {
    return DataException.of(
        ErrorCode.SOURCE_CHANGED,
        "%s %s Register a good copy in its place, or unregister that layer.",
        layer.file().url(),
        fault.getMessage());
  }

  private static long capped(long unsigned) {
    return unsigned >= 0 && unsigned < HUGE ? unsigned : HUGE;
  }
}
