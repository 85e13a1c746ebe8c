package io.sediment.storage;

import io.sediment.storage.StorageException.Kind;

/** The bounds check that every reader makes. */
final class Ranges {
  private Ranges() {}

  static void check(ObjectUrl url, long sizeBytes, long offset, int lengthBytes) {
    if (offset < 0 || offset > sizeBytes - lengthBytes) {
      throw new StorageException(
          Kind.INVALID,
          "%s is %d bytes long, so it has no %d bytes at offset %d."
              .formatted(url, sizeBytes, lengthBytes, offset));
    }
  }
}
