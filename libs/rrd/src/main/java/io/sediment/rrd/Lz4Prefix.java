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

  private final byte[] input;
  private final int inputEnd;
  private int position;

  private Lz4Prefix(ByteBuffer block) {
    input = block.array();
    position = block.arrayOffset() + block.position();
    inputEnd = position + block.remaining();
  }

  /** Returns the first {@code length} bytes, or null if the input ends before they do. */
  static @Nullable ByteBuffer decode(ByteBuffer block, int length) {
    return new Lz4Prefix(block).decode(length);
  }

  private @Nullable ByteBuffer decode(int length) {
    byte[] output = new byte[length + Long.BYTES];
    int written = 0;
    while (position < inputEnd) {
      int token = input[position++] & 0xff;
      int literals = Math.min(runLength(token >>> 4), length - written);
      if (literals > inputEnd - position) {
        return null;
      }
      if (literals <= Long.BYTES && inputEnd - position >= Long.BYTES) {
        WORDS.set(output, written, (long) WORDS.get(input, position));
      } else {
        System.arraycopy(input, position, output, written, literals);
      }
      position += literals;
      written += literals;
      if (written < length) {
        if (inputEnd - position < Short.BYTES) {
          return null;
        }
        int distance = (input[position] & 0xff) | (input[position + 1] & 0xff) << 8;
        position += Short.BYTES;
        int matched = Math.min(runLength(token & MORE) + MIN_MATCH, length - written);
        repeat(output, written, distance, matched);
        written += matched;
      }
      if (written == length) {
        return ByteBuffer.wrap(output, 0, length).slice().order(LITTLE_ENDIAN);
      }
    }
    return null;
  }

  /** Falls short if the input ends inside it, which yields fewer bytes but never wrong ones. */
  private int runLength(int nibble) {
    int length = nibble;
    boolean more = nibble == MORE;
    while (more && position < inputEnd && length < 1 << 30) {
      int next = input[position++] & 0xff;
      length += next;
      more = next == 0xff;
    }
    return length;
  }

  /** May write up to a word too far, as whole words are much faster to copy. */
  private static void repeat(byte[] output, int start, int distance, int length) {
    if (distance == 0 || distance > start) {
      throw RrdException.damaged("a payload is not valid LZ4");
    }
    if (distance >= Long.BYTES) {
      for (int at = start; at < start + length; at += Long.BYTES) {
        WORDS.set(output, at, (long) WORDS.get(output, at - distance));
      }
    } else {
      for (int at = start; at < start + length; at++) {
        output[at] = output[at - distance];
      }
    }
  }
}
