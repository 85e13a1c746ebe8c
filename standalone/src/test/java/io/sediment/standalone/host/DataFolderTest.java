package io.sediment.standalone.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path root;

  @Test
  void servesOneServerAtATimeAndClearsScratchForTheNext() throws IOException {
    Path leftover;
    try (DataFolder first = DataFolder.lock(root)) {
      leftover = Files.createFile(first.scratch().resolve("library.so"));

      assertThatThrownBy(() -> DataFolder.lock(root))
          .hasMessageContainingAll(root.toString(), "in use", "--data");
      assertThat(leftover).exists();
    }
    try (DataFolder second = DataFolder.lock(root)) {
      assertThat(second.scratch()).isEmptyDirectory();
    }
  }

  @Test
  void refusesAPathThatAShellWouldExpand() {
    assertThatThrownBy(() -> DataFolder.lock(root.resolve("$name")))
        .hasMessageContainingAll("$name", "dollar sign");
  }

  @Test
  void refusesAFile() throws IOException {
    Path file = Files.createFile(root.resolve("file"));

    assertThatThrownBy(() -> DataFolder.lock(file))
        .hasMessageContainingAll(file.toString(), "--data");
  }
}
