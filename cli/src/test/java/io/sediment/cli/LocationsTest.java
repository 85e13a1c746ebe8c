package io.sediment.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocationsTest {
  private Path folder = Path.of("");

  @BeforeEach
  void resolveLinksInTheTemporaryFolder(@TempDir Path temporary) throws IOException {
    folder = temporary.toRealPath();
  }

  private Path touch(String name) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.createFile(file);
  }

  @Test
  void aPathBecomesAnEncodedFileUrl() {
    assertThat(Locations.url("/data/a b#1%20?.rrd"))
        .isEqualTo("file:///data/a%20b%231%2520%3F.rrd");
    assertThat(Locations.url("./x/../a:b.rrd"))
        .isEqualTo(Path.of("a:b.rrd").toAbsolutePath().toUri().toString());
  }

  @Test
  void anyNameSurvivesItsUrl() {
    Random random = new Random(11);
    for (int i = 0; i < 500; i++) {
      int[] characters = random.ints(8, 1, 128).filter(c -> c != '/').toArray();
      String path = "/data/x" + new String(characters, 0, characters.length);
      assertThat(URI.create(Locations.url(path)).getPath()).isEqualTo(path);
      assertThat(Locations.readable(Locations.url(path))).isEqualTo(path);
    }
  }

  @Test
  void urlsAreLeftAlone() {
    assertThat(Locations.url("s3://fleet/a b/")).isEqualTo("s3://fleet/a b/");
  }

  @Test
  void aFolderIsTheSameHoweverItIsSpelled() {
    assertThat(Locations.sameFolder("file:///a%20b/%C3%A9/", "file:///a b/é")).isTrue();
    assertThat(Locations.sameFolder("file:///100%", "file:///100%25")).isTrue();
    assertThat(Locations.sameFolder("file:///a+b", "file:///a b")).isFalse();
  }

  @Test
  void theParentOfALinkIsItsTargetsParent() throws IOException {
    Path target = touch("real/inner/a.rrd").getParent();
    Files.createSymbolicLink(folder.resolve("link"), target);
    assertThat(Locations.absolute(folder.resolve("link/../b.rrd")))
        .isEqualTo(folder.resolve("real/b.rrd"));
    assertThat(Locations.absolute(folder.resolve("link/a.rrd")))
        .isEqualTo(folder.resolve("link/a.rrd"));
  }

  @Test
  void findsRecordingsAtAnyDepthInAnyCaseOnce() throws IOException {
    Path deep = touch("a/folder.rrd/deep #1.RRD");
    Path top = touch("top.rrd");
    Path named = touch("named.bin");
    touch("notes.txt");
    assertThat(
            Locations.recordings(
                List.of(folder.toString(), deep.toUri().toString(), named.toString())))
        .containsExactly(deep, top, named);
  }

  @Test
  void refusesWhatCannotBeCopied() {
    assertThatThrownBy(() -> Locations.recordings(List.of(folder.toString())))
        .hasMessageContaining(folder + "' holds no .rrd files");
    assertThatThrownBy(() -> Locations.recordings(List.of(folder + "/gone.rrd")))
        .hasMessageContaining("gone.rrd' does not exist");
    assertThatThrownBy(() -> Locations.recordings(List.of("s3://fleet/a.rrd")))
        .hasMessageContaining("without --copy");
    assertThatThrownBy(() -> Locations.url("")).hasMessageContaining("empty");
  }
}
