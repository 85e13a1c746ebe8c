package io.sediment.storage;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.sediment.storage.StorageException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Objects as files on a POSIX file system. */
final class FolderObjectStore implements ObjectStore {
  @Override
  public Optional<StoredObject> stat(ObjectUrl url) {
    return statFile(url);
  }

  @Override
  public Stream<StoredObject> list(ObjectUrl prefix) {
    var walk = new FolderWalk(prefix.toFile());
    return Streams.stream(walk).onClose(walk::close);
  }

  @Override
  public ObjectReader open(ObjectUrl url, long sizeBytes, @Nullable String stamp) {
    return new FileObjectReader(url, sizeBytes, stamp);
  }

  @Override
  public void create(ObjectUrl url, InputStream body, long sizeBytes) {
    PendingFile.create(url, new Body(url, body, sizeBytes));
  }

  @Override
  public String startParts(ObjectUrl url) {
    return PendingFile.start(url);
  }

  @Override
  public String writePart(
      ObjectUrl url, String uploadId, int number, long offset, InputStream body, long sizeBytes) {
    return new PendingFile(url, uploadId).writePart(offset, new Body(url, body, sizeBytes));
  }

  @Override
  public void completeParts(ObjectUrl url, String uploadId, List<String> tags) {
    new PendingFile(url, uploadId).complete(tags);
  }

  @Override
  public void abortParts(ObjectUrl url, String uploadId) {
    new PendingFile(url, uploadId).discard();
  }

  @Override
  public void delete(ObjectUrl url) {
    try {
      Files.deleteIfExists(url.toFile());
    } catch (IOException e) {
      throw FileErrors.explain("delete", url, e);
    }
  }

  @Override
  public void deleteFolder(ObjectUrl prefix) {
    if (Files.notExists(prefix.toFile())) {
      return;
    }
    try {
      // It follows no link. The option is for systems that cannot rule out a race with one.
      MoreFiles.deleteRecursively(prefix.toFile(), RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw FileErrors.explain("delete", prefix, e);
    }
  }

  @Override
  public void createFolder(ObjectUrl prefix) {
    try {
      Folders.make(prefix.toFile(), prefix);
    } catch (IOException e) {
      throw FileErrors.explain("write", prefix, e);
    }
  }

  @Override
  public void sync(ObjectUrl url) {
    Path path = url.toFile();
    try {
      Folders.sync(path);
      Folders.sync(Objects.requireNonNullElse(path.getParent(), path));
    } catch (IOException e) {
      throw FileErrors.explain("write", url, e);
    }
  }

  @Override
  public Optional<String> directUrl(ObjectUrl url, Duration validity) {
    return Optional.empty();
  }

  ObjectUrl realUrl(ObjectUrl url) {
    Path path = url.toFile();
    for (Path ancestor = path; ancestor != null; ancestor = ancestor.getParent()) {
      try {
        return ObjectUrl.of(ancestor.toRealPath().resolve(ancestor.relativize(path)));
      } catch (IOException e) {
        if (Files.exists(ancestor)) {
          throw FileErrors.explain("resolve", url, e);
        }
      }
    }
    return url;
  }

  static Optional<StoredObject> statFile(ObjectUrl url) {
    Optional<BasicFileAttributes> attributes = attributes(url.toFile());
    if (attributes.filter(BasicFileAttributes::isOther).isPresent()) {
      throw new StorageException(
          Kind.INVALID, "%s is a pipe, socket or device, not a file.".formatted(url));
    }
    return attributes.filter(BasicFileAttributes::isRegularFile).map(found -> describe(url, found));
  }

  /** Follows links. A link that dangles or leads to itself counts as no file. */
  static Optional<BasicFileAttributes> attributes(Path path) {
    try {
      return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (AccessDeniedException e) {
      throw FileErrors.explain("read", ObjectUrl.of(path), e);
    } catch (IOException e) {
      StorageException failure = FileErrors.explain("read", ObjectUrl.of(path), e);
      if (failure.kind() == Kind.INVALID) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  static StoredObject describe(ObjectUrl url, BasicFileAttributes attributes) {
    FileTime modified = attributes.lastModifiedTime();
    return new StoredObject(
        url,
        attributes.size(),
        Long.toString(modified.to(TimeUnit.NANOSECONDS)),
        modified.toInstant());
  }
}
