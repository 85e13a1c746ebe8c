package io.sediment.storage;

import com.google.common.collect.AbstractIterator;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The files below a folder. {@link Files#walk} would give up at a link that loops and at a file
 * that vanishes, and a folder that is being written to has both.
 */
final class FolderWalk extends AbstractIterator<StoredObject> {
  private record Folder(
      Path path, Object key, DirectoryStream<Path> stream, Iterator<Path> entries) {}

  private final Deque<Folder> ancestors = new ArrayDeque<>();

  FolderWalk(Path root) {
    FolderObjectStore.attributes(root)
        .filter(BasicFileAttributes::isDirectory)
        .ifPresent(found -> enter(root, found));
  }

  @Override
  protected @Nullable StoredObject computeNext() {
    while (!ancestors.isEmpty()) {
      Path path = nextEntry(ancestors.getLast());
      if (path == null) {
        leave();
        continue;
      }
      BasicFileAttributes found = FolderObjectStore.attributes(path).orElse(null);
      if (found != null && found.isDirectory()) {
        enter(path, found);
      } else if (found != null && found.isRegularFile() && !PendingFile.isPending(path)) {
        return FolderObjectStore.describe(ObjectUrl.of(path), found);
      }
    }
    return endOfData();
  }

  void close() {
    while (!ancestors.isEmpty()) {
      leave();
    }
  }

  private static @Nullable Path nextEntry(Folder folder) {
    try {
      return folder.entries().hasNext() ? folder.entries().next() : null;
    } catch (DirectoryIteratorException e) {
      throw FileErrors.explain(
          "list", ObjectUrl.of(folder.path()), new IOException(e.getMessage(), e));
    }
  }

  @SuppressWarnings("StreamResourceLeak") // leave() closes it.
  private void enter(Path path, BasicFileAttributes attributes) {
    if (ancestors.stream().anyMatch(folder -> folder.key().equals(attributes.fileKey()))) {
      return;
    }
    try {
      DirectoryStream<Path> stream = Files.newDirectoryStream(path);
      ancestors.add(new Folder(path, attributes.fileKey(), stream, stream.iterator()));
    } catch (NoSuchFileException e) {
      // It was removed since its parent was read, so it holds nothing.
    } catch (IOException e) {
      throw FileErrors.explain("list", ObjectUrl.of(path), e);
    }
  }

  private void leave() {
    Folder folder = ancestors.removeLast();
    try {
      folder.stream().close();
    } catch (IOException e) {
      throw FileErrors.explain("list", ObjectUrl.of(folder.path()), e);
    }
  }
}
