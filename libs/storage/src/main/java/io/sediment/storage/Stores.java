package io.sediment.storage;

import io.sediment.storage.StorageException.Kind;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends each call to the store for its URL's scheme. */
public final class Stores implements ObjectStore {
  private final FolderObjectStore folder = new FolderObjectStore();
  private final Optional<ObjectStore> s3;

  public Stores(Optional<S3Settings> settings) {
    this.s3 = settings.map(S3ObjectStore::new);
  }

  /** Where the URL leads once the symbolic links of its longest existing ancestor are followed. */
  public ObjectUrl realUrl(ObjectUrl url) {
    return url.isRemote() ? url : folder.realUrl(url);
  }

  @Override
  public Optional<StoredObject> stat(ObjectUrl url) {
    return storeOf(url).stat(url);
  }

  @Override
  public Stream<StoredObject> list(ObjectUrl prefix) {
    return storeOf(prefix).list(prefix);
  }

  @Override
  public ObjectReader open(ObjectUrl url, long sizeBytes, @Nullable String stamp) {
    return storeOf(url).open(url, sizeBytes, stamp);
  }

  @Override
  public void create(ObjectUrl url, InputStream body, long sizeBytes) {
    storeOf(url).create(url, body, sizeBytes);
  }

  @Override
  public String startParts(ObjectUrl url) {
    return storeOf(url).startParts(url);
  }

  @Override
  public String writePart(
      ObjectUrl url, String uploadId, int number, long offset, InputStream body, long sizeBytes) {
    return storeOf(url).writePart(url, uploadId, number, offset, body, sizeBytes);
  }

  @Override
  public void completeParts(ObjectUrl url, String uploadId, List<String> tags) {
    storeOf(url).completeParts(url, uploadId, tags);
  }

  @Override
  public void abortParts(ObjectUrl url, String uploadId) {
    storeOf(url).abortParts(url, uploadId);
  }

  @Override
  public void delete(ObjectUrl url) {
    storeOf(url).delete(url);
  }

  @Override
  public void deleteFolder(ObjectUrl prefix) {
    storeOf(prefix).deleteFolder(prefix);
  }

  @Override
  public void createFolder(ObjectUrl prefix) {
    storeOf(prefix).createFolder(prefix);
  }

  @Override
  public void sync(ObjectUrl url) {
    storeOf(url).sync(url);
  }

  @Override
  public Optional<String> directUrl(ObjectUrl url, Duration validity) {
    return storeOf(url).directUrl(url, validity);
  }

  private ObjectStore storeOf(ObjectUrl url) {
    if (!url.isRemote()) {
      return folder;
    }
    return s3.orElseThrow(
        () ->
            new StorageException(
                Kind.INVALID,
                "The server has no S3 settings, so it cannot reach "
                    + url
                    + ". Start it with SEDIMENT_S3_ENDPOINT, SEDIMENT_S3_ACCESS_KEY and SEDIMENT_S3_SECRET_KEY set."));
  }
}
