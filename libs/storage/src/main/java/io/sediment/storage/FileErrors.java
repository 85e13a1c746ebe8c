package io.sediment.storage;

import io.sediment.storage.StorageException.Kind;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Objects;

/** Says what a file system's error means to a caller. */
final class FileErrors {
  /** Errors that no retry cures, and that Java tells apart only by their text. */
  private static final Map<String, Kind> LASTING =
      Map.of(
          "File name too long", Kind.INVALID,
          "Not a directory", Kind.INVALID,
          "Too many levels of symbolic links", Kind.INVALID,
          "Read-only file system", Kind.DENIED,
          "Operation not permitted", Kind.DENIED);

  private FileErrors() {}

  static StorageException explain(String verb, ObjectUrl url, IOException error) {
    if (error instanceof NoSuchFileException) {
      return StorageException.notFound(url);
    }
    if (error instanceof AccessDeniedException) {
      return new StorageException(
          Kind.DENIED,
          "The server's user may not %s %s. Check its permissions.".formatted(verb, url),
          error);
    }
    String reason =
        Objects.requireNonNullElse(
            error instanceof FileSystemException failure ? failure.getReason() : error.getMessage(),
            error.getClass().getSimpleName());
    Kind kind =
        LASTING.entrySet().stream()
            .filter(lasting -> reason.startsWith(lasting.getKey()))
            .map(Map.Entry::getValue)
            .findAny()
            .orElse(Kind.UNAVAILABLE);
    return new StorageException(
        kind, "The server could not %s %s: %s.".formatted(verb, url, reason), error);
  }
}
