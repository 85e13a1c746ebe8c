package io.sediment.rows;

import java.util.IdentityHashMap;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Owns the buffers of one piece of work, up to a budget, and releases them together. */
final class Scope implements AutoCloseable {
  /** What Arrow's 32-bit offsets, and a {@code ByteBuffer}, can reach. */
  static final int MAX_BYTES = Integer.MAX_VALUE;

  private final BufferAllocator allocator;
  private final IdentityHashMap<ArrowBuf, Long> sizes = new IdentityHashMap<>();
  private long bytesLeft;

  /** The work needs more than the budget, or more than one array can hold. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TooLarge() {
      super(null, null, false, false);
    }
  }

  Scope(BufferAllocator allocator, long budgetBytes) {
    this.allocator = allocator;
    this.bytesLeft = budgetBytes;
  }

  BufferAllocator allocator() {
    return allocator;
  }

  /** The bytes are not cleared, and there may be more than were asked for. */
  ArrowBuf allocate(long bytes) {
    if (bytes > bytesLeft) {
      throw new TooLarge();
    }
    ArrowBuf buffer = allocator.buffer(bytes);
    sizes.put(buffer, bytes);
    bytesLeft -= bytes;
    return buffer;
  }

  ArrowBuf zeros(long bytes) {
    return allocate(bytes).setZero(0, bytes);
  }

  /** A copy of some bits. A source of null has every bit set. */
  ArrowBuf bitmap(@Nullable ArrowBuf from, int start, int count) {
    ArrowBuf bitmap = zeros(Bitmaps.bytes(count));
    Bitmaps.copy(from, start, bitmap, 0, count);
    return bitmap;
  }

  void release(ArrowBuf buffer) {
    Long bytes = sizes.remove(buffer);
    if (bytes != null) {
      bytesLeft += bytes;
      buffer.close();
    }
  }

  /** Afterwards it can be used again. */
  @Override
  public void close() {
    List.copyOf(sizes.keySet()).forEach(this::release);
  }
}
