package io.sediment.dataframes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sediment.rrd.BytesBuilder;
import io.sediment.rrd.Chunk;
import io.sediment.rrd.ColumnBuilder;
import io.sediment.rrd.FixedWidthBuilder;

/** The cells of one column for some consecutive rows, which have not been copied anywhere yet. */
interface Cells {
  Cells NULLS = (out, from, to) -> out.appendNulls(to - from);

  void appendTo(ColumnBuilder out, int from, int to);

  /** About the size of these cells' contents. The counting may stop once it is past the limit. */
  default long bytes(int from, int to, long limit) {
    return 0;
  }

  /** {@link Chunk#NO_TIME} gives a null. */
  static Cells times(long[] times) {
    return (out, from, to) -> ((FixedWidthBuilder) out).appendTimes(times, from, to - from);
  }

  /** The same text in every row. */
  static Cells text(String text) {
    byte[] value = text.getBytes(UTF_8);
    return new Cells() {
      @Override
      public void appendTo(ColumnBuilder out, int from, int to) {
        ((BytesBuilder) out).repeat(value, to - from);
      }

      @Override
      public long bytes(int from, int to, long limit) {
        return (long) value.length * (to - from);
      }
    };
  }
}
