package io.sediment.storage;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** An object as a stream, fetched a range at a time. */
final class Pieces extends InputStream {
  private static final int PIECE_BYTES = 8 << 20;

  private final ObjectStore store;
  private final ObjectUrl url;
  private final long sizeBytes;
  private ByteArrayInputStream piece = new ByteArrayInputStream(new byte[0]);
  private long fetched;

  Pieces(ObjectStore store, ObjectUrl url, long sizeBytes) {
    this.store = store;
    this.url = url;
    this.sizeBytes = sizeBytes;
  }

  static byte[] read(ObjectStore store, ObjectUrl url, long sizeBytes, long offset, int length) {
    var bytes = new byte[length];
    try (ObjectReader reader = store.open(url, sizeBytes, null)) {
      reader.read(offset, ByteBuffer.wrap(bytes));
    }
    return bytes;
  }

  @Override
  public int read() {
    return current().read();
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    return length == 0 ? 0 : current().read(into, offset, length);
  }

  private ByteArrayInputStream current() {
    if (piece.available() == 0 && fetched < sizeBytes) {
      int length = (int) Math.min(PIECE_BYTES, sizeBytes - fetched);
      piece = new ByteArrayInputStream(read(store, url, sizeBytes, fetched, length));
      fetched += length;
    }
    return piece;
  }
}
