package io.sediment.dataframes;

import io.sediment.rrd.ColumnBuilder;

/** One stored cell in every row, or a null if it is a clear. */
record StaticCell(Part part, int row) implements Cells {
  StaticCell newer(StaticCell other) {
    return part.chunk().rowId(row).compareTo(other.part.chunk().rowId(other.row)) > 0
        ? this
        : other;
  }

  @Override
  public void appendTo(ColumnBuilder out, int from, int to) {
    if (part.isClear()) {
      out.appendNulls(to - from);
    } else {
      part.cells().repeat(out, row, to - from);
    }
  }

  @Override
  public long bytes(int from, int to, long limit) {
    return part.cells().bytes(row, row + 1, limit) * (to - from);
  }
}
