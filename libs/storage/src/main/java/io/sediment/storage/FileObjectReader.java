package io.sediment.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Positional reads on one descriptor, between two checks that the file is the one expected. */
final class FileObjectReader implements ObjectReader {
  /** The JDK fills a heap buffer through a direct one as large as the read, and keeps it. */
  private static final int SLICE_BYTES = 256 << 10;

  private final ObjectUrl url;
  private final long sizeBytes;
  private final @Nullable String stamp;
  private final FileChannel channel;

  FileObjectReader(ObjectUrl url, long sizeBytes, @Nullable String stamp) {
    this.url = url;
    this.sizeBytes = sizeBytes;
    this.stamp = stamp;
    // Look before opening: opening a pipe blocks until it has a writer.
    check(FolderObjectStore.statFile(url).orElseThrow(() -> StorageException.notFound(url)));
    try {
      this.channel = FileChannel.open(url.toFile());
    } catch (IOException e) {
      throw FileErrors.explain("read", url, e);
    }
  }

  @Override
  public void read(long offset, ByteBuffer into) {
    Ranges.check(url, sizeBytes, offset, into.remaining());
    long position = offset;
    try {
      while (into.hasRemaining()) {
        int length = into.isDirect() ? into.remaining() : Math.min(into.remaining(), SLICE_BYTES);
        int count = channel.read(into.slice(into.position(), length), position);
        if (count < 0) {
          throw StorageException.changed(url);
        }
        into.position(into.position() + count);
        position += count;
      }
    } catch (IOException e) {
      throw FileErrors.explain("read", url, e);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw FileErrors.explain("read", url, e);
    }
    if (stamp != null) {
      check(FolderObjectStore.statFile(url).orElseThrow(() -> StorageException.changed(url)));
    }
  }

  private void check(StoredObject found) {
    if (stamp != null && (found.sizeBytes() != sizeBytes || !found.stamp().equals(stamp))) {
      throw StorageException.changed(url);
    }
  }
}
