package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.BitSet;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** One buffer of an array that is being built. */
final class GrowingBuffer implements AutoCloseable {
  private static final int MAX_BYTES = 1 << 30;
  private static final ByteBuffer EMPTY = ByteBuffer.allocateDirect(0);
  private static final RecycledMemory MEMORY = new RecycledMemory();

  private final BufferAllocator allocator;
  private ArrowBuf memory;
  private ByteBuffer view = EMPTY;
  private int size;

  /** About the largest recent size. Starting with it saves copying while the buffer grows. */
  private int expectedBytes;

  GrowingBuffer(BufferAllocator allocator) {
    this.allocator = allocator;
    this.memory = allocator.getEmpty();
  }

  static RrdException tooLarge() {
    return new RrdException("holds a value that takes more than 1 GiB once it is decoded.");
  }

  int size() {
    return size;
  }

  /** Little-endian, and valid until the buffer next grows. */
  ByteBuffer view() {
    return view;
  }

  /** Returns the position of the added bytes, which the caller must all write. */
  int extend(long bytes) {
    if (bytes > view.capacity() - size) {
      grow(size + bytes);
    }
    int position = size;
    size += (int) bytes;
    return position;
  }

  void put(ByteBuffer source, int start, int length) {
    int position = extend(length);
    view.put(position, source, start, length);
  }

  void repeat(ByteBuffer source, int start, int length, int times) {
    int first = extend((long) length * times);
    view.put(first, source, start, Math.min(length, size - first));
    for (int end = first + length; end < size; end += end - first) {
      view.put(end, view, first, Math.min(end - first, size - end));
    }
  }

  void putZeros(long bytes) {
    int position = extend(bytes);
    memory.setZero(position, bytes);
  }

  void putBits(BitSet bits, int count) {
    long[] words = bits.toLongArray();
    int position = size;
    putZeros((count + Long.SIZE - 1L) / Long.SIZE * Long.BYTES);
    for (int i = 0; i < words.length; i++) {
      view.putLong(position + i * Long.BYTES, words[i]);
    }
  }

  /** Valid until the close, after which the buffer is empty and can be used again. */
  ArrowBuf contents() {
    return memory.writerIndex(size);
  }

  @Override
  public void close() {
    memory.close();
    memory = allocator.getEmpty();
    view = EMPTY;
    if (size > 0) {
      expectedBytes = Math.max(size, expectedBytes - expectedBytes / 16);
    }
    size = 0;
  }

  private void grow(long needed) {
    if (needed > MAX_BYTES) {
      throw tooLarge();
    }
    long wanted = Math.max(needed, Math.max(expectedBytes, 2L * view.capacity()));
    ArrowBuf larger = MEMORY.buffer(allocator, Math.min(wanted, MAX_BYTES));
    larger.setBytes(0, memory, 0, size);
    memory.close();
    memory = larger;
    view = larger.nioBuffer(0, (int) larger.capacity()).order(LITTLE_ENDIAN);
  }
}
