package io.sediment.datasets;

import java.nio.ByteBuffer;

/** Bytes of a layer's file, and the buffer that they are to fill. */
public record FileRange(RegisteredFile file, long offset, ByteBuffer target) {
  public long end() {
    return offset + target.capacity();
  }
}
