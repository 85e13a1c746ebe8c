package io.sediment.standalone.host;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.CharMatcher;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The layout of a data folder, held by one server at a time. Nothing in it records its path. */
public final class DataFolder implements Closeable {
  /** Kafka splits its folder setting at commas, and initdb passes its own path through a shell. */
  private static final CharMatcher MISREAD = CharMatcher.anyOf(",$\"`\\\n");

  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Makes the folder if need be. The system drops the lock with the process, however it ends. */
  public static DataFolder lock(Path path) {
    try {
      Path root = Files.createDirectories(path).toRealPath();
      if (MISREAD.matchesAnyOf(root.toString())) {
        throw new StartException(
            ("Kafka or PostgreSQL would misread the data folder %s: choose one with --data"
                    + " whose path has no comma, dollar sign, double quote, backquote or backslash.")
                .formatted(root));
      }
      var folder =
          new DataFolder(root, FileChannel.open(root.resolve("sediment.lock"), CREATE, WRITE));
      if (!folder.tryLock()) {
        folder.close();
        throw new StartException(
            "The data folder %s is in use by another Sediment server: stop that one, or choose another with --data."
                .formatted(path));
      }
      DurableFiles.deleteTree(folder.scratch());
      Files.createDirectory(folder.scratch());
      Files.createDirectories(folder.logs());
      return folder;
    } catch (IOException e) {
      throw new StartException(
          "%s is not a folder that the server can write to (%s): choose another with --data."
              .formatted(path, e),
          e);
    }
  }

  public Path storage() {
    return root.resolve("storage");
  }

  public Path kafka() {
    return root.resolve("kafka");
  }

  public Path streams() {
    return root.resolve("streams");
  }

  public Path postgres() {
    return root.resolve("postgres");
  }

  public Path schemas() {
    return root.resolve("schemas.json");
  }

  public Path logs() {
    return root.resolve("logs");
  }

  /** For temporary files. It is emptied at each start, so crashes do not pile them up. */
  public Path scratch() {
    return root.resolve("sediment.tmp");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private boolean tryLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
