package io.sediment.rrd;

import com.google.common.math.LongMath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps some large buffers for the next batch. The system takes freed ones back at once, and
 * faulting their pages in again costs as much as filling and sending them.
 */
final class RecycledMemory {
  private static final long MIN_BYTES = 64 << 10;
  private static final long MAX_BYTES = 8 << 20;
  private static final long MAX_SPARE_BYTES = 64 << 20;

  private record Block(long address, long bytes) {}

  /** The most recently used first. */
  private final Deque<Block> spare = new ArrayDeque<>();

  private long spareBytes;

  /** A buffer of at least that size, which counts against the allocator like any other. */
  ArrowBuf buffer(BufferAllocator allocator, long wantedBytes) {
    if (wantedBytes < MIN_BYTES || wantedBytes > MAX_BYTES) {
      return allocator.buffer(wantedBytes);
    }
    long bytes = LongMath.ceilingPowerOfTwo(wantedBytes);
    Block found = take(bytes);
    Block block = found != null ? found : new Block(MemoryUtil.allocateMemory(bytes), bytes);
    return allocator.wrapForeignAllocation(
        new ForeignAllocation(bytes, block.address) {
          @Override
          protected void release0() {
            keep(block);
          }
        });
  }

  private synchronized @Nullable Block take(long bytes) {
    for (Iterator<Block> blocks = spare.iterator(); blocks.hasNext(); ) {
      Block block = blocks.next();
      if (block.bytes == bytes) {
        blocks.remove();
        spareBytes -= bytes;
        return block;
      }
    }
    return null;
  }

  private synchronized void keep(Block block) {
    spare.addFirst(block);
    spareBytes += block.bytes;
    while (spareBytes > MAX_SPARE_BYTES) {
      Block oldest = spare.removeLast();
      spareBytes -= oldest.bytes;
      MemoryUtil.freeMemory(oldest.address);
    }
  }
}
