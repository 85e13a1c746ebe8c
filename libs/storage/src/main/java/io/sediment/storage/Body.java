package io.sediment.storage;

import io.sediment.storage.StorageException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The bytes of a write, held to their announced size. */
final class Body {
  private static final int BUFFER_BYTES = 256 << 10;

  private final ObjectUrl url;
  private final InputStream input;
  private final long sizeBytes;
  private long remainingBytes;

  Body(ObjectUrl url, InputStream input, long sizeBytes) {
    this.url = url;
    this.input = input;
    this.sizeBytes = sizeBytes;
    this.remainingBytes = sizeBytes;
    if (sizeBytes < 0) {
      throw wrongSize("longer");
    }
  }

  long remainingBytes() {
    return remainingBytes;
  }

  /** Copies the next bytes. An {@link IOException} is always the output's. */
  void copy(long lengthBytes, OutputStream output) throws IOException {
    byte[] buffer = new byte[(int) Math.min(lengthBytes, BUFFER_BYTES)];
    for (long left = lengthBytes; left > 0; left -= buffer.length) {
      int length = (int) Math.min(left, buffer.length);
      if (read(buffer, length) < length) {
        throw wrongSize("shorter");
      }
      output.write(buffer, 0, length);
    }
    remainingBytes -= lengthBytes;
    // Reading the end also gives a body that verifies a checksum its chance to throw.
    if (remainingBytes == 0 && read(new byte[1], 1) > 0) {
      throw wrongSize("longer");
    }
  }

  private int read(byte[] buffer, int length) {
    try {
      return input.readNBytes(buffer, 0, length);
    } catch (IOException e) {
      throw new StorageException(
          Kind.UNAVAILABLE,
          "The data for %s broke off (%s). Send it again.".formatted(url, e.getMessage()),
          e);
    }
  }

  private StorageException wrongSize(String comparison) {
    return new StorageException(
        Kind.INVALID,
        "The data for %s is %s than the %d bytes announced.".formatted(url, comparison, sizeBytes));
  }
}
