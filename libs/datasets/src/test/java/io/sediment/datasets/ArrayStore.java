package io.sediment.datasets;

import io.sediment.storage.ObjectReader;
import io.sediment.storage.ObjectStore;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StoredObject;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store that can only be read, in which every object is the start of one array. */
final class ArrayStore implements ObjectStore {
  private final byte[] content;
  private final IntConsumer onRead;

  ArrayStore(byte[] content, IntConsumer onRead) {
    this.content = content;
    this.onRead = onRead;
  }

  @Override
  public ObjectReader open(ObjectUrl url, long sizeBytes, @Nullable String stamp) {
    return new ObjectReader() {
      @Override
      public void read(long offset, ByteBuffer into) {
        Objects.checkFromIndexSize(offset, into.remaining(), sizeBytes);
        onRead.accept(into.remaining());
        into.put(content, (int) offset, into.remaining());
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Optional<StoredObject> stat(ObjectUrl url) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Stream<StoredObject> list(ObjectUrl prefix) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void create(ObjectUrl url, InputStream body, long sizeBytes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String startParts(ObjectUrl url) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String writePart(
      ObjectUrl url, String uploadId, int number, long offset, InputStream body, long sizeBytes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void completeParts(ObjectUrl url, String uploadId, List<String> tags) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void abortParts(ObjectUrl url, String uploadId) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void delete(ObjectUrl url) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void deleteFolder(ObjectUrl url) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void createFolder(ObjectUrl url) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void sync(ObjectUrl url) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Optional<String> directUrl(ObjectUrl url, Duration validity) {
    throw new UnsupportedOperationException();
  }
}
