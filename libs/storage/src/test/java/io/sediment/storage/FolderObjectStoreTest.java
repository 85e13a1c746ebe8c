package io.sediment.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.sediment.storage.StorageException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderObjectStoreTest extends ObjectStoreContract {
  @TempDir Path folder;

  @Override
  Stores store() {
    return new Stores(Optional.empty());
  }

  @Override
  ObjectUrl root() {
    return ObjectUrl.of(folder);
  }

  @Override
  void replace(ObjectUrl url, byte[] content) throws IOException {
    // The clock of a file system may not have ticked since the first write.
    Files.setLastModifiedTime(Files.write(url.toFile(), content), FileTime.fromMillis(1000));
  }

  @Test
  void followsLinksWithoutLooping() throws IOException {
    create("real/file", bytes(1, 1));
    Files.createSymbolicLink(folder.resolve("alias"), folder.resolve("real"));
    Files.createSymbolicLink(folder.resolve("real/up"), folder);
    Files.createSymbolicLink(folder.resolve("dangling"), folder.resolve("nowhere"));
    Files.createSymbolicLink(folder.resolve("self"), folder.resolve("self"));

    assertThat(keys(root())).containsExactlyInAnyOrder("real/file", "alias/file");
    assertThat(store().realUrl(root().resolve("alias/not/yet")))
        .isEqualTo(ObjectUrl.of(folder.toRealPath().resolve("real/not/yet")));
  }

  @Test
  void keepsTheBytesOfANameWhateverTheLocale() {
    ObjectUrl url = create("größe [1]/日本.rrd", bytes(3, 1));

    assertThat(keys(root())).containsExactly("größe [1]/日本.rrd");
    assertThat(read(url)).isEqualTo(bytes(3, 1));
  }

  @Test
  void refusesAPipeInsteadOfWaitingForIt() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    ObjectUrl url = ObjectUrl.of(pipe);

    assertFails(Kind.INVALID, url, () -> store().open(url, 1, null).close());
    assertThat(keys(root())).isEmpty();
  }

  @Test
  void anUnreadableFolderFailsTheListing() throws IOException {
    Path closed =
        Files.setPosixFilePermissions(Files.createDirectory(folder.resolve("closed")), Set.of());
    try {
      assumeFalse(Files.isReadable(closed), "root reads everything");
      assertFails(Kind.DENIED, ObjectUrl.of(closed), () -> keys(root()));
    } finally {
      Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void failedWritesLeaveNoFileBehind() throws IOException {
    ObjectUrl url = create("file", bytes(1, 1));

    assertFails(Kind.EXISTS, url, () -> create("file", bytes(1, 1)));
    assertFails(Kind.INVALID, url, () -> store().create(url, InputStream.nullInputStream(), 1));
    assertFails(Kind.INVALID, url.resolve("below"), () -> create("file/below", bytes(1, 1)));
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).containsExactly(url.toFile());
    }
  }

  @Test
  void s3NeedsSettings() {
    ObjectUrl url = ObjectUrl.parse("s3://bucket/key");

    assertFails(Kind.INVALID, url, () -> store().stat(url));
  }
}
