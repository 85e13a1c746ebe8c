package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.function.Function;

/** Reads a source through two windows, its head and the latest read, to spare small reads. */
final class Input {
  private static final int HEAD_BYTES = 4 << 10;
  private static final int MAX_WINDOW_BYTES = 64 << 10;

  private final ByteSource source;
  private final long size;
  private final ByteBuffer head;
  private ByteBuffer window = ByteBuffer.allocate(0);
  private long windowOffset;

  Input(ByteSource source) {
    this.source = source;
    this.size = source.size();
    this.head = size == 0 ? window : source.read(0, (int) Math.min(size, HEAD_BYTES));
  }

  long size() {
    return size;
  }

  boolean isRemote() {
    return source.isRemote();
  }

  /** The range must lie in the file. The result is little-endian. */
  ByteBuffer read(long offset, int length) {
    return read(offset, length, 0);
  }

  /** For when the bytes that follow will be wanted next. */
  ByteBuffer readAhead(long offset, int length) {
    return read(offset, length, isRemote() ? 0 : MAX_WINDOW_BYTES);
  }

  /** Takes at least {@code minimum} bytes from the source, if it has to read at all. */
  ByteBuffer read(long offset, int length, int minimum) {
    if (offset + length <= head.limit()) {
      return head.slice((int) offset, length).order(LITTLE_ENDIAN);
    }
    if (length > MAX_WINDOW_BYTES) {
      return source.read(offset, length).slice().order(LITTLE_ENDIAN);
    }
    if (offset < windowOffset || offset + length > windowOffset + window.limit()) {
      window = source.read(offset, (int) Math.min(size - offset, Math.max(length, minimum)));
      windowOffset = offset;
    }
    return window.slice((int) (offset - windowOffset), length).order(LITTLE_ENDIAN);
  }

  /** Hands a message's body to a reader, within the heap budget. */
  <T> T withBody(long offset, long length, Function<ByteBuffer, T> reader) {
    return HeapBudget.STORED.spend(length, () -> reader.apply(read(offset, (int) length)));
  }
}
