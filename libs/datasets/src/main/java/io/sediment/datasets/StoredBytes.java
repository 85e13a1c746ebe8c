package io.sediment.datasets;

import io.sediment.rrd.ByteSource;
import io.sediment.storage.ObjectReader;
import io.sediment.storage.ObjectStore;
import io.sediment.storage.StoredObject;
import java.nio.ByteBuffer;
import java.util.List;

/** A file as the .rrd reader sees it. From an object store it reads ahead, to save round trips. */
public final class StoredBytes implements ByteSource, AutoCloseable {
  private static final int WINDOW_BYTES = 256 << 10;
  private static final int MAX_WINDOW_BYTES = 4 << 20;

  private record Window(long start, ByteBuffer bytes) {
    boolean holds(long offset, int length) {
      return offset >= start && offset + length <= end();
    }

    long end() {
      return start + bytes.capacity();
    }
  }

  private static final Window NONE = new Window(0, ByteBuffer.allocate(0));

  private final StoredObject file;
  private final ObjectReader reader;
  private Window head = NONE;
  private Window tail = NONE;
  private Window middle = NONE;

  public StoredBytes(ObjectStore store, StoredObject file) {
    this.file = file;
    this.reader = store.open(file.url(), file.sizeBytes(), file.stamp());
  }

  @Override
  public long size() {
    return file.sizeBytes();
  }

  @Override
  public boolean isRemote() {
    return file.url().isRemote();
  }

  @Override
  public ByteBuffer read(long offset, int length) {
    if (!isRemote() || length == 0) {
      return fetch(offset, length).bytes();
    }
    Window window = windowOf(offset, length);
    return window.bytes().slice((int) (offset - window.start()), length);
  }

  @Override
  public void close() {
    reader.close();
  }

  private Window windowOf(long offset, int length) {
    for (Window window : List.of(head, tail, middle)) {
      if (window.holds(offset, length)) {
        return window;
      }
    }
    // A file of two windows or less takes one request.
    long headBytes = size() <= 2L * WINDOW_BYTES ? size() : WINDOW_BYTES;
    if (offset + length <= headBytes) {
      head = fetch(0, headBytes);
      return head;
    }
    if (offset >= size() - WINDOW_BYTES) {
      tail = fetch(size() - WINDOW_BYTES, WINDOW_BYTES);
      return tail;
    }
    // The window grows while a scan goes on, and is small again after a jump.
    boolean scanning = offset >= middle.start() && offset <= middle.end();
    long ahead = scanning ? Math.min(4L * middle.bytes().capacity(), MAX_WINDOW_BYTES) : 16 << 10;
    middle = fetch(offset, Math.min(Math.max(length, ahead), size() - offset));
    return middle;
  }

  private Window fetch(long offset, long length) {
    var bytes = ByteBuffer.allocate((int) length);
    if (length > 0) {
      reader.read(offset, bytes);
    }
    return new Window(offset, bytes.clear());
  }
}
