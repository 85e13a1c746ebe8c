package io.sediment.dataframes;

import io.sediment.rrd.ArrayView;
import io.sediment.rrd.ColumnBuilder;
import io.sediment.rrd.DecodedSizes;
import io.sediment.rrd.RrdException;

/** The cells of one component, as a chunk has them. */
record StoredCells(ChunkAddress address, ArrayView array) implements Cells {
  @Override
  public void appendTo(ColumnBuilder out, int from, int to) {
    try {
      out.append(array, from, to - from);
    } catch (RrdException e) {
      throw address.blame(e);
    }
  }

  @Override
  public long bytes(int from, int to, long limit) {
    try {
      return DecodedSizes.of(array, from, to - from, limit);
    } catch (RrdException e) {
      throw address.blame(e);
    }
  }

  void repeat(ColumnBuilder out, int row, int times) {
    try {
      out.repeat(array, row, 1, times);
    } catch (RrdException e) {
      throw address.blame(e);
    }
  }

  boolean startsWithTrue(int row) {
    try {
      return array.startsWithTrue(row);
    } catch (RrdException e) {
      throw address.blame(e);
    }
  }
}
