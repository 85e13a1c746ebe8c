package io.sediment.rows;

import java.util.function.IntPredicate;
import org.apache.arrow.memory.ArrowBuf;

/** Integers of 1, 2, 4 or 8 bytes in a buffer. */
final class Integers {
  private Integers() {}

  static long get(ArrowBuf buffer, int width, long i) {
    return switch (width) {
      case 1 -> buffer.getByte(i);
      case 2 -> buffer.getShort(2 * i);
      case 4 -> buffer.getInt(4 * i);
      default -> buffer.getLong(8 * i);
    };
  }

  static void set(ArrowBuf buffer, int width, long i, long value) {
    switch (width) {
      case 1 -> buffer.setByte(i, (byte) value);
      case 2 -> buffer.setShort(2 * i, (short) value);
      case 4 -> buffer.setInt(4 * i, (int) value);
      default -> buffer.setLong(8 * i, value);
    }
  }

  /** The first number in a range to pass a test that all later ones pass too, or else its end. */
  static int first(int start, int end, IntPredicate test) {
    int low = start;
    int high = end;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
