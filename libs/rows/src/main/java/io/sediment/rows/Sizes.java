package io.sediment.rows;

import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Measures rows by the bytes of their values, whatever their buffers' capacity. */
public final class Sizes {
  private Sizes() {}

  public static long bytes(VectorSchemaRoot batch) {
    return bytes(Vectors.view(Shape.of(batch.getSchema()), batch), 0, batch.getRowCount());
  }

  /** How many of some rows fit a size, and at least one. */
  static int rowsWithin(long maxBytes, Array batch, int start, int count) {
    if (maxBytes == Long.MAX_VALUE) {
      return count;
    }
    // Some layouts are measured value by value, so look no further than twice the answer.
    int bound = 1;
    while (bound < count && bytes(batch, start, bound) <= maxBytes) {
      bound = (int) Math.min(count, 2L * bound);
    }
    return Integers.first(
        Math.max(1, bound / 2), bound, n -> bytes(batch, start, n + 1) > maxBytes);
  }

  private static long bytes(Array array, int start, int count) {
    if (count == 0) {
      return 0;
    }
    Layout layout = array.shape().layout();
    long bytes = Bitmaps.bytes(count);
    if (layout.hasOffsets()) {
      bytes += (long) count * array.shape().width();
    }
    int end = start + count;
    return bytes
        + switch (layout) {
          case NULL -> 0;
          case BITS -> Bitmaps.bytes(count);
          case FIXED_BYTES, BYTES -> array.offset(end) - array.offset(start);
          case FIXED_LIST, LIST -> {
            int first = (int) array.offset(start);
            yield bytes(array.child(), first, (int) array.offset(end) - first);
          }
          case STRUCT -> array.children().stream().mapToLong(c -> bytes(c, start, count)).sum();
          default -> IntStream.range(start, end).mapToLong(i -> scatteredBytes(array, i)).sum();
        };
  }

  private static long scatteredBytes(Array array, int i) {
    if (array.isNull(i)) {
      return Integer.BYTES;
    }
    return Integer.BYTES
        + switch (array.shape().layout()) {
          case BYTE_VIEWS -> array.size(i);
          case LIST_VIEW -> bytes(array.child(), (int) array.offset(i), (int) array.size(i));
          case DICTIONARY -> bytes(array.child(), (int) array.integer(i), 1);
          case RUNS -> bytes(array.children().get(1), array.run(i), 1);
          default -> bytes(array.children().get(array.member(i)), array.positionInMember(i), 1);
        };
  }
}
