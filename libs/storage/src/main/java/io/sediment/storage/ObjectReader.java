package io.sediment.storage;

import java.nio.ByteBuffer;

/** Ranged reads of one object. Several threads may read at once. */
public interface ObjectReader extends AutoCloseable {
  /**
   * Fills the rest of a heap or direct buffer, leaving its position at its limit. Fails with {@code
   * INVALID} if the range lies outside the size the object was opened with, and with {@code
   * CHANGED} if the object ends before it.
   */
  void read(long offset, ByteBuffer into);

  /** Fails with {@code CHANGED} if a file changed while open: trust what was read only after it. */
  @Override
  void close();
}
