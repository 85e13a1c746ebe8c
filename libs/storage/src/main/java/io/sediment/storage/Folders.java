package io.sediment.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes folders, and the names in them, survive a loss of power. */
final class Folders {
  private Folders() {}

  /**
   * Synchronized, so that no writer relies on a folder that another has made but not yet synced.
   */
  static synchronized void make(Path wanted, ObjectUrl forWriting) throws IOException {
    Path parent = wanted.getParent();
    if (parent == null || Files.isDirectory(wanted)) {
      return;
    }
    make(parent, forWriting);
    try {
      Files.createDirectories(wanted);
    } catch (FileAlreadyExistsException e) {
      throw new StorageException(
          StorageException.Kind.INVALID,
          "%s cannot be written, because %s is not a folder."
              .formatted(forWriting, ObjectUrl.of(wanted)),
          e);
    }
    sync(parent);
  }

  static void sync(Path fileOrFolder) throws IOException {
    try (FileChannel channel = FileChannel.open(fileOrFolder)) {
      channel.force(true);
    }
  }
}
