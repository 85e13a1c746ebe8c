package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Decodes the start of an LZ4 block from the start of its bytes, which lz4-java cannot do. */
final class Lz4Prefix {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final int MORE = 15;
  private static final int MIN_MATCH = 4;

  /** Most runs are short, and copying a fixed two words beats a loop, though it writes too far. */
  private static final int SHORT_RUN = 2 * Long.BYTES;

  private Lz4Prefix() {}

  /** Returns the first {@code length} bytes, or null if the input ends before they do. */
  static @Nullable ByteBuffer decode(ByteBuffer block, int length) {
    byte[] input = block.array();
    int read = block.arrayOffset() + block.position();
    int end = read + block.remaining();
    byte[] output = new byte[length + SHORT_RUN];
    int written = 0;
    while (written < length && read < end) {
      long token = input[read++] & 0xff;
      long literals = token >>> 4;
      // A length that the input cuts short yields fewer bytes, but never wrong ones.
      for (boolean more = literals == MORE; more && read < end; more = input[read++] == -1) {
        literals += input[read] & 0xff;
      }
      int copied = (int) Math.min(literals, Math.min(length - written, end - read));
      if (copied <= SHORT_RUN && end - read >= SHORT_RUN) {
        copyShortRun(input, read, output, written);
      } else {
        System.arraycopy(input, read, output, written, copied);
      }
      read += copied;
      written += copied;
      if (written == length || end - read < Short.BYTES) {
        break;
      }
      int distance = (input[read] & 0xff) | (input[read + 1] & 0xff) << 8;
      read += Short.BYTES;
      long matched = token & MORE;
      for (boolean more = matched == MORE; more && read < end; more = input[read++] == -1) {
        matched += input[read] & 0xff;
      }
      copied = (int) Math.min(matched + MIN_MATCH, length - written);
      repeat(output, written, distance, copied);
      written += copied;
    }
    return written < length ? null : ByteBuffer.wrap(output).slice(0, length).order(LITTLE_ENDIAN);
  }

  private static void repeat(byte[] output, int start, int distance, int length) {
    if (distance == 0 || distance > start) {
      throw RrdException.damaged("a payload is not valid LZ4");
    }
    if (length <= SHORT_RUN && distance >= Math.min(length, Long.BYTES)) {
      copyShortRun(output, start - distance, output, start);
    } else if (distance >= length) {
      System.arraycopy(output, start - distance, output, start, length);
    } else {
      for (int at = start; at < start + length; at++) {
        output[at] = output[at - distance];
      }
    }
  }

  private static void copyShortRun(byte[] from, int start, byte[] to, int destination) {
    WORDS.set(to, destination, (long) WORDS.get(from, start));
    WORDS.set(to, destination + Long.BYTES, (long) WORDS.get(from, start + Long.BYTES));
  }
}
