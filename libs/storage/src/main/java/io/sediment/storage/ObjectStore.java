package io.sediment.storage;

import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Immutable objects, addressed by URL. A call that fails throws {@link StorageException}, after
 * retrying what can be retried. A write that returns is durable, and no reader sees half of one.
 */
public interface ObjectStore {
  /** Describes the object, or gives nothing if there is none or the URL is a folder. */
  Optional<StoredObject> stat(ObjectUrl url);

  /** Lists every object below the prefix, lazily and in no set order. The caller closes it. */
  Stream<StoredObject> list(ObjectUrl prefix);

  /**
   * Opens an object for ranged reads.
   *
   * @param stamp if given, {@link ObjectReader} fails with {@code CHANGED} once the object has
   *     another stamp or size
   */
  ObjectReader open(ObjectUrl url, long sizeBytes, @Nullable String stamp);

  /** Reads an object from start to end, holding nothing open between pieces. */
  default InputStream read(ObjectUrl url, long sizeBytes) {
    return new Pieces(this, url, sizeBytes);
  }

  default byte[] readAll(ObjectUrl url, long sizeBytes) {
    return Pieces.read(this, url, sizeBytes, 0, Math.toIntExact(sizeBytes));
  }

  /**
   * Writes a new object in constant memory. Fails with {@code EXISTS} rather than replace one, and
   * with {@code INVALID} if the body has another size. If the body throws, also on the read that
   * would report its end, nothing is written.
   */
  void create(ObjectUrl url, InputStream body, long sizeBytes);

  /** Starts an object that arrives in parts and is invisible until complete. Returns its id. */
  String startParts(ObjectUrl url);

  /** Writes, or writes again, the part with this number (from 1) and offset. Returns its tag. */
  String writePart(
      ObjectUrl url, String uploadId, int number, long offset, InputStream body, long sizeBytes);

  /**
   * Publishes the parts, whose tags are given in order. Fails with {@code EXISTS} rather than
   * replace an object, and with {@code INVALID} if a tag is not that of a written part.
   */
  void completeParts(ObjectUrl url, String uploadId, List<String> tags);

  /** Discards the parts. Does nothing if they are gone already. */
  void abortParts(ObjectUrl url, String uploadId);

  /** Does nothing if the object is gone already. A crash may bring it back. */
  void delete(ObjectUrl url);

  /** Deletes everything below the prefix. */
  void deleteFolder(ObjectUrl prefix);

  /** Makes a durable folder for a library to write in, where the store has folders. */
  void createFolder(ObjectUrl prefix);

  /** Makes durable a file or folder that a library wrote, and its name in its folder. */
  void sync(ObjectUrl url);

  /** Signs an address at which clients can read the object, if they can reach the store. */
  Optional<String> directUrl(ObjectUrl url, Duration validity);
}
