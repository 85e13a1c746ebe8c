package io.sediment.standalone.host;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Files and folders that a crash leaves either whole or absent. */
public final class DurableFiles {
  private DurableFiles() {}

  /** Replaces the file with one that only its owner can read. */
  public static void write(Path file, String text) throws IOException {
    Path draft = draftOf(file);
    Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    sync(Files.writeString(draft, text));
    publish(draft, file);
  }

  /** A name beside the path to build it under, cleared of any earlier attempt. */
  public static Path draftOf(Path path) throws IOException {
    Path draft = path.resolveSibling(path.getFileName() + ".new");
    deleteTree(draft);
    return draft;
  }

  /** Gives a draft, which is synced already, its real name. */
  public static void publish(Path draft, Path path) throws IOException {
    Files.move(draft, path, ATOMIC_MOVE);
    sync(Objects.requireNonNull(path.getParent()));
  }

  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  /** Everything at and below the root, children first. Links are not followed. */
  public static List<Path> tree(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.sorted(Comparator.reverseOrder()).toList();
    }
  }

  public static void deleteTree(Path root) throws IOException {
    if (Files.exists(root)) {
      for (Path path : tree(root)) {
        Files.delete(path);
      }
    }
  }
}
