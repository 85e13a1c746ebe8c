package io.sediment.rrd;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Bounds the heap that all threads together spend on large buffers. */
public final class HeapBudget {
  /** A sixth of the heap, and no more than an array holds. */
  static final long LIMIT_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 6, Integer.MAX_VALUE - 1024);

  /** For bytes as the file has them. A thread takes these before any {@link #DECODED} ones. */
  static final HeapBudget STORED = new HeapBudget(LIMIT_BYTES);

  /** For decompressed bytes. Apart from {@link #STORED}, so that holding both cannot deadlock. */
  static final HeapBudget DECODED = new HeapBudget(LIMIT_BYTES);

  private static final int UNCOUNTED_BYTES = 64 << 10;

  private final long limitBytes;
  private final Semaphore freeBytes;

  public HeapBudget(long limitBytes) {
    this.limitBytes = limitBytes;
    this.freeBytes = new Semaphore((int) limitBytes, true);
  }

  /** Waits until the bytes are free, and holds them while the work runs. */
  public <T> T spend(long bytes, Supplier<T> work) {
    if (bytes <= UNCOUNTED_BYTES) {
      return work.get();
    }
    if (bytes > limitBytes) {
      throw new RrdException(
          ("holds a message of %s bytes, and this server decodes at most %s at once."
                  + " Give the server more memory, or write smaller chunks.")
              .formatted(bytes, limitBytes));
    }
    freeBytes.acquireUninterruptibly((int) bytes);
    try {
      return work.get();
    } finally {
      freeBytes.release((int) bytes);
    }
  }
}
