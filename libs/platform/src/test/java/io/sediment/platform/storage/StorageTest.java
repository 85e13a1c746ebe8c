package io.sediment.platform.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.FileReference;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StorageException;
import io.sediment.storage.StoredObject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageTest {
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

  private record Archive(String url, boolean readOnly) implements StorageConfig.Named {}

  @TempDir private Path folder;

  @BeforeEach
  void givenFolders() throws IOException {
    for (String name : List.of("own", "allowed", "allowed-not", "other", "archive")) {
      Files.writeString(Files.createDirectory(folder.resolve(name)).resolve("a.rrd"), name);
    }
    Files.createSymbolicLink(folder.resolve("allowed/out"), folder.resolve("other"));
    Files.createSymbolicLink(folder.resolve("allowed/out.rrd"), folder.resolve("other/a.rrd"));
    Files.createSymbolicLink(folder.resolve("way-in"), folder.resolve("allowed"));
  }

  @Test
  void withNoRootsAnyFileMayBeRead() {
    assertThatCode(() -> unrestricted().checkReadable(url("other/a.rrd")))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "allowed",
        "allowed/a.rrd",
        "allowed/not/yet.rrd",
        "other/../allowed/a.rrd",
        "way-in/a.rrd",
        "own/a.rrd",
        "archive/a.rrd"
      })
  void theRootsAndLocationsMayBeRead(String path) {
    assertThatCode(() -> allowing("allowed").checkReadable(url(path))).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "other/a.rrd",
        "allowed-not/a.rrd",
        "allowed/../other/a.rrd",
        "allowed/%2e%2e/other/a.rrd",
        "allowed/..%2Fother/a.rrd",
        "allowed/out/a.rrd",
        "allowed/out/not-yet.rrd",
        "allowed/out.rrd"
      })
  void nothingElseMay(String path) {
    assertThatThrownBy(() -> allowing("allowed").checkReadable(url(path)))
        .hasMessageContaining("--allow")
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.FORBIDDEN));
  }

  @Test
  void aRootMayItselfBeALink() {
    assertThatCode(() -> allowing("way-in").checkReadable(url("allowed/a.rrd")))
        .doesNotThrowAnyException();
  }

  @Test
  void anUploadGoesByItsKeySoThatTheFolderCanMove() {
    FileReference reference = unrestricted().reference(object("own/uploads/a b.rrd"));
    Storage moved = storage("moved", Optional.empty(), "archive");

    assertThat(reference).isEqualTo(new FileReference("default", "uploads/a b.rrd", 5L, null));
    assertThat(moved.url(reference)).isEqualTo(url("moved/uploads/a b.rrd"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"other/a b.rrd", "own/a.rrd", "own/uploads-not/a.rrd", "archive/uploads/a.rrd"})
  void anyOtherFileGoesByItsUrlAndStamp(String path) {
    Storage storage = unrestricted();

    FileReference reference = storage.reference(object(path));

    assertThat(reference).isEqualTo(new FileReference(null, url(path).toString(), 5L, "stamp"));
    assertThat(storage.url(reference)).isEqualTo(url(path));
  }

  @Test
  void aLostLocationIsNamedButSpoilsNoListing() {
    var reference = new FileReference("lost", "uploads/a.rrd", 5L, null);
    Storage storage = unrestricted();

    assertThatThrownBy(() -> storage.url(reference))
        .isInstanceOf(CatalogException.class)
        .hasMessageContainingAll("'lost'", "[archive, default]");
    assertThat(storage.describe(reference)).isEqualTo("sediment:///uploads/a.rrd");
  }

  @Test
  void writesOnlyBelowItsOwnRoot() {
    Storage storage = unrestricted();

    storage.write("packs/1.pack", ByteString.copyFromUtf8("content"));

    assertThat(folder.resolve("own/packs/1.pack")).hasContent("content");
    assertThatThrownBy(() -> storage.write("../other/b", ByteString.EMPTY))
        .isInstanceOf(StorageException.class);
  }

  @Test
  void theDefaultAliasCannotBeGivenAgain() {
    assertThatThrownBy(() -> storage("own", Optional.empty(), "default"))
        .hasMessageContaining("'default' is taken");
  }

  private Storage allowing(String root) {
    return storage("own", Optional.of(List.of(url(root).toString())), "archive");
  }

  private Storage unrestricted() {
    return storage("own", Optional.empty(), "archive");
  }

  private Storage storage(String own, Optional<List<String>> allow, String archiveAlias) {
    var archive = new Archive(url("archive").toString(), true);
    return new Storage(
        new Folders(url(own).toString(), allow, Map.of(archiveAlias, archive)), new NoS3());
  }

  private StoredObject object(String path) {
    return new StoredObject(url(path), 5, "stamp", Instant.EPOCH);
  }

  private ObjectUrl url(String path) {
    return ObjectUrl.parse(ObjectUrl.of(folder) + "/" + path);
  }
}
