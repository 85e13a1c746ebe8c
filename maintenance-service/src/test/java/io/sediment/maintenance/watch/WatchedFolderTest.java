package io.sediment.maintenance.watch;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Watches;
import io.sediment.platform.storage.S3Config;
import io.sediment.platform.storage.Storage;
import io.sediment.platform.storage.StorageConfig;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.WatchStarted;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StoredObject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchedFolderTest {
  private static final Path RECORDINGS = Path.of("../fixtures/recordings");
  private static final String WITH_FOOTER = "sdk-0.47.0.rrd";
  private static final String WITHOUT_FOOTER = "sdk-0.27.3.rrd";

  private record NoS3(
      Optional<URI> endpoint,
      Optional<String> accessKey,
      Optional<String> secretKey,
      String region,
      Optional<URI> publicEndpoint)
      implements S3Config {
    NoS3() {
      this(Optional.empty(), Optional.empty(), Optional.empty(), "", Optional.empty());
    }
  }

  private record Folders(
      String url, Optional<List<String>> allow, Map<String, StorageConfig.Named> locations)
      implements StorageConfig {}

  @TempDir private Path folder;
  private Path inbox;
  private WatchedFolder watched;

  @BeforeEach
  void givenAWatch() {
    inbox = folder.resolve("inbox");
    watched = watch(inbox, List.of());
  }

  @Test
  void aFolderThatIsNotThereYetHasNothing() {
    assertThat(namesAt(0)).isEmpty();
  }

  @Test
  void aFileWithAFooterIsCompleteOnceItHasHeldStillBetweenTwoLooks() throws IOException {
    add(WITH_FOOTER, "day/a.RRD");
    add(WITH_FOOTER, "a.rrd.part");

    assertThat(namesAt(0)).isEmpty();
    assertThat(namesAt(2)).containsExactly("a.RRD");
  }

  @Test
  void anyOtherFileWaitsOutTheQuietPeriodHoweverOldItLooks() throws IOException {
    Files.setLastModifiedTime(add(WITHOUT_FOOTER, "a.rrd"), FileTime.fromMillis(0));
    Files.createFile(inbox.resolve("empty.rrd"));

    assertThat(namesAt(1000)).isEmpty();
    assertThat(namesAt(1059)).isEmpty();
    assertThat(namesAt(1060)).containsExactly("a.rrd", "empty.rrd");
  }

  @Test
  void growingStartsTheWaitAgain() throws IOException {
    Path file = add(WITHOUT_FOOTER, "a.rrd");
    assertThat(namesAt(0)).isEmpty();

    Files.write(file, new byte[1], StandardOpenOption.APPEND);

    assertThat(namesAt(60)).isEmpty();
    assertThat(namesAt(120)).containsExactly("a.rrd");
  }

  @Test
  void aFileIsOfferedUntilItIsRequestedAndAgainWhenItChanges() throws IOException {
    Path file = add(WITH_FOOTER, "a.rrd");
    assertThat(namesAt(0)).isEmpty();
    assertThat(namesAt(2)).containsExactly("a.rrd");

    watched.markRequested(watched.newlyComplete(Instant.ofEpochSecond(4)).get(0));
    assertThat(namesAt(100)).isEmpty();
    assertThat(namesAt(200)).isEmpty();

    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(namesAt(202)).isEmpty();
    assertThat(namesAt(204)).containsExactly("a.rrd");
  }

  @Test
  void afterARestartItOffersOnlyWhatTheLogLacksOldestFirst() throws IOException {
    Path decided = add(WITH_FOOTER, "a.rrd");
    Files.setLastModifiedTime(add(WITH_FOOTER, "b.rrd"), FileTime.fromMillis(2000));
    Files.setLastModifiedTime(add(WITH_FOOTER, "c.rrd"), FileTime.fromMillis(1000));
    StoredObject known = storage().store().stat(ObjectUrl.of(decided)).orElseThrow();

    watched = watch(inbox, List.of(Watches.request("w", known).value()));

    assertThat(namesAt(0)).isEmpty();
    assertThat(namesAt(2)).containsExactly("c.rrd", "b.rrd");
  }

  @Test
  void aFolderOutsideTheRootsIsNotListed() {
    watched = watch(folder.resolve("other"), List.of());

    assertThatThrownBy(() -> namesAt(0))
        .isInstanceOf(CatalogException.class)
        .hasMessageContaining("outside the roots");
  }

  @CanIgnoreReturnValue
  private Path add(String recording, String name) throws IOException {
    Path file = inbox.resolve(name);
    Files.createDirectories(requireNonNull(file.getParent()));
    return Files.write(file, Files.readAllBytes(RECORDINGS.resolve(recording)));
  }

  private List<String> namesAt(long second) {
    return watched.newlyComplete(Instant.ofEpochSecond(second)).stream()
        .map(file -> file.url().name())
        .toList();
  }

  private WatchedFolder watch(Path root, List<String> decided) {
    var watch =
        new WatchStarted("w", "entry", ObjectUrl.of(root).toString(), "base", OnDuplicate.skip);
    return new WatchedFolder(watch, storage(), Duration.ofSeconds(60), decided);
  }

  private Storage storage() {
    String own = ObjectUrl.of(folder.resolve("own")).toString();
    return new Storage(
        new Folders(own, Optional.of(List.of(ObjectUrl.of(inbox).toString())), Map.of()),
        new NoS3());
  }
}
