package io.sediment.storage;

import org.jspecify.annotations.Nullable;

/** A storage call failed. The message names the URL and is fit to show to a user. */
public final class StorageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why the call failed. Only {@code UNAVAILABLE} is worth trying again. */
  public enum Kind {
    NOT_FOUND,
    EXISTS,
    CHANGED,
    INVALID,
    DENIED,
    UNAVAILABLE
  }

  private final Kind kind;

  public StorageException(Kind kind, String message) {
    this(kind, message, null);
  }

  public StorageException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  static StorageException notFound(ObjectUrl url) {
    return new StorageException(Kind.NOT_FOUND, "There is no file at %s.".formatted(url));
  }

  static StorageException exists(ObjectUrl url) {
    return new StorageException(
        Kind.EXISTS, "%s exists already, and is never replaced.".formatted(url));
  }

  static StorageException changed(ObjectUrl url) {
    return new StorageException(
        Kind.CHANGED,
        "%s has changed since it was first read. Restore it, or register it again.".formatted(url));
  }

  static StorageException noUpload(ObjectUrl url) {
    return new StorageException(
        Kind.NOT_FOUND, "The upload to %s was completed, aborted or never started.".formatted(url));
  }

  static StorageException wrongParts(ObjectUrl url) {
    return new StorageException(
        Kind.INVALID,
        "The tags given for %s are not those of its written parts, in order.".formatted(url));
  }
}
