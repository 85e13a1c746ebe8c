package io.sediment.rows;

import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/** Arrow's bitmaps. Those that are written to must be clear from that place on. */
final class Bitmaps {
  private Bitmaps() {}

  static long bytes(long bits) {
    return (bits + 7) >>> 3;
  }

  static boolean get(ArrowBuf bitmap, int i) {
    return (bitmap.getByte(i >>> 3) >> (i & 7) & 1) != 0;
  }

  /** A source of null has every bit set. */
  static void copy(@Nullable ArrowBuf from, int start, ArrowBuf to, int at, int count) {
    int done = 0;
    while (done < count) {
      int source = start + done;
      int target = at + done;
      int wholeBytes = (count - done) >>> 3;
      if (wholeBytes > 0 && (target & 7) == 0 && (from == null || (source & 7) == 0)) {
        if (from == null) {
          to.setOne((long) (target >>> 3), wholeBytes);
        } else {
          to.setBytes(target >>> 3, from, source >>> 3, wholeBytes);
        }
        done += wholeBytes * Byte.SIZE;
      } else {
        int bits = Math.min(count - done, Byte.SIZE - (target & 7));
        int value = (from == null ? -1 : read(from, source, bits)) & ((1 << bits) - 1);
        to.setByte(target >>> 3, to.getByte(target >>> 3) | value << (target & 7));
        done += bits;
      }
    }
  }

  private static int read(ArrowBuf bitmap, int start, int bits) {
    int low = bitmap.getByte(start >>> 3) & 0xff;
    int high = (start & 7) + bits > Byte.SIZE ? bitmap.getByte((start >>> 3) + 1L) : 0;
    return (high << Byte.SIZE | low) >> (start & 7);
  }
}
