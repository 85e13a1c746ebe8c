package io.sediment.rrd;

import java.nio.ByteBuffer;

/** Random access to one file. Whatever these methods throw reaches the caller unchanged. */
public interface ByteSource {
  long size();

  /** Returns a heap buffer of exactly that many bytes, at position 0. It may share its array. */
  ByteBuffer read(long offset, int length);

  /** Whether reads are round trips. Such a source is expected to read ahead by itself. */
  boolean isRemote();
}
