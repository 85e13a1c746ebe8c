package io.sediment.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.sediment.storage.StorageException.Kind;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store promises. */
abstract class ObjectStoreContract {
  private static final int LARGE_BYTES = S3Payload.MEMORY_BYTES + 1000;

  /** A store that remembers nothing of earlier calls, as after a restart. */
  abstract ObjectStore store();

  /** A prefix of this test's own. */
  abstract ObjectUrl root();

  /** Changes an object as another program would. */
  abstract void replace(ObjectUrl url, byte[] content) throws Exception;

  @ParameterizedTest
  @ValueSource(ints = {0, 1000, LARGE_BYTES})
  void readsWhatWasWrittenAndNeverReplacesIt(int sizeBytes) {
    ObjectUrl url = create("a/b/c.rrd", bytes(sizeBytes, 1));

    assertFails(Kind.EXISTS, url, () -> create("a/b/c.rrd", bytes(sizeBytes, 2)));
    assertThat(read(url)).isEqualTo(bytes(sizeBytes, 1));
    assertThat(keys(root())).containsExactly("a/b/c.rrd");
  }

  @Test
  void readsRandomRangesConcurrentlyIntoHeapAndDirectBuffers() {
    byte[] content = bytes(600_000, 1);
    ExecutorService threads = Executors.newFixedThreadPool(64);
    try (ObjectReader reader = open(create("ranges", content))) {
      IntStream.range(0, 64)
          .mapToObj(
              seed ->
                  CompletableFuture.runAsync(
                      () -> {
                        var random = new Random(seed);
                        int offset = random.nextInt(content.length);
                        int length = random.nextInt(content.length - offset);
                        ByteBuffer into =
                            seed % 2 == 0
                                ? ByteBuffer.allocate(length + 3)
                                : ByteBuffer.allocateDirect(length + 3);
                        reader.read(offset, into.position(3));
                        assertThat(into.hasRemaining()).isFalse();
                        assertThat(into.position(3))
                            .isEqualTo(ByteBuffer.wrap(content, offset, length));
                      },
                      threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void refusesARangeOutsideTheObject() {
    ObjectUrl url = create("short", bytes(10, 1));
    try (ObjectReader reader = open(url)) {
      assertFails(Kind.INVALID, url, () -> reader.read(5, ByteBuffer.allocate(6)));
      assertFails(Kind.INVALID, url, () -> reader.read(-1, ByteBuffer.allocate(1)));
    }
  }

  @Test
  void listsByWholePathPartsAndAsStatDescribes() {
    List<String> keys = List.of("in/a b+c.rrd", "in/deep/100%#?.rrd", "in/.hidden");
    keys.forEach(key -> create(key, bytes(5, 1)));
    create("inner/other", bytes(5, 1));

    assertThat(keys(root().resolve("in"))).containsExactlyInAnyOrderElementsOf(keys);
    try (Stream<StoredObject> listed = store().list(root())) {
      assertThat(listed)
          .hasSize(4)
          .allSatisfy(found -> assertThat(store().stat(found.url())).contains(found));
    }
  }

  @Test
  void findsNothingAtAFolderOrAMissingName() {
    ObjectUrl file = create("folder/file", bytes(5, 1));
    ObjectUrl missing = root().resolve("missing");

    assertThat(store().stat(root().resolve("folder"))).isEmpty();
    assertThat(store().stat(missing)).isEmpty();
    assertThat(keys(missing)).isEmpty();
    assertThat(keys(file)).isEmpty();
    assertFails(
        Kind.NOT_FOUND, missing, () -> read(new StoredObject(missing, 5, "1", Instant.EPOCH)));
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 10, 20})
  void noticesThatAnObjectWasReplaced(int newSizeBytes) throws Exception {
    ObjectUrl url = create("source", bytes(10, 1));
    StoredObject before = store().stat(url).orElseThrow();
    ObjectReader opened = open(url);

    replace(url, bytes(newSizeBytes, 2));

    assertFails(Kind.CHANGED, url, () -> read(before));
    assertFails(
        Kind.CHANGED,
        url,
        () -> {
          try (opened) {
            opened.read(0, ByteBuffer.allocate(10));
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, LARGE_BYTES})
  void writesNothingFromABadBody(int sizeBytes) {
    ObjectUrl url = root().resolve("bad");
    InputStream failing =
        new InputStream() {
          @Override
          public int read() {
            throw new IllegalStateException("wrong checksum");
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            return read();
          }
        };

    assertFails(Kind.INVALID, url, () -> store().create(url, body(sizeBytes - 1, 1), sizeBytes));
    assertFails(Kind.INVALID, url, () -> store().create(url, body(sizeBytes + 1, 1), sizeBytes));
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                store()
                    .create(url, new SequenceInputStream(body(sizeBytes, 1), failing), sizeBytes));
    assertThat(keys(root())).isEmpty();
  }

  @Test
  void publishesPartsWrittenInAnyOrderAndOnlyByTheirLatestTags() {
    ObjectUrl url = root().resolve("parts/big");
    String id = store().startParts(url);
    String stale = store().writePart(url, id, 2, LARGE_BYTES, body(200, 3), 200);
    String second = store().writePart(url, id, 2, LARGE_BYTES, body(100, 2), 100);
    String first = store().writePart(url, id, 1, 0, body(LARGE_BYTES, 1), LARGE_BYTES);

    assertFails(Kind.INVALID, url, () -> store().completeParts(url, id, List.of(first, stale)));
    assertFails(Kind.INVALID, url, () -> store().completeParts(url, id, List.of(second, first)));
    assertThat(keys(root())).isEmpty();

    store().completeParts(url, id, List.of(first, second));

    byte[] content = read(url);
    assertThat(Arrays.copyOf(content, LARGE_BYTES)).isEqualTo(bytes(LARGE_BYTES, 1));
    assertThat(Arrays.copyOfRange(content, LARGE_BYTES, content.length)).isEqualTo(bytes(100, 2));
    assertFails(Kind.EXISTS, url, () -> store().completeParts(url, id, List.of(first, second)));
  }

  @Test
  void partsNeverReplaceAnObject() {
    ObjectUrl url = root().resolve("taken");
    String id = store().startParts(url);
    String tag = store().writePart(url, id, 1, 0, body(10, 1), 10);
    create("taken", bytes(10, 2));

    assertFails(Kind.EXISTS, url, () -> store().completeParts(url, id, List.of(tag)));
    assertThat(read(url)).isEqualTo(bytes(10, 2));
  }

  @Test
  void abortedPartsAreGone() {
    ObjectUrl url = root().resolve("aborted");
    String id = store().startParts(url);
    String tag = store().writePart(url, id, 1, 0, body(10, 1), 10);

    store().abortParts(url, id);
    store().abortParts(url, id);

    assertFails(Kind.NOT_FOUND, url, () -> store().completeParts(url, id, List.of(tag)));
    assertThat(keys(root())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1000, (8 << 20) + 1})
  void readsAnObjectWholeOrAsAStream(int sizeBytes) throws Exception {
    byte[] content = bytes(sizeBytes, 1);
    ObjectUrl url = create("whole", content);

    assertThat(store().readAll(url, sizeBytes)).isEqualTo(content);
    try (InputStream stream = store().read(url, sizeBytes)) {
      assertThat(stream.readAllBytes()).isEqualTo(content);
      assertThat(stream.read()).isEqualTo(-1);
    }
  }

  @Test
  void neverReadsAMissingOrShortObjectAsIfItWereWhole() {
    ObjectUrl missing = root().resolve("missing");
    ObjectUrl cut = create("cut", bytes(10, 1));

    assertFails(Kind.NOT_FOUND, missing, () -> store().readAll(missing, 10));
    assertFails(Kind.CHANGED, cut, () -> store().readAll(cut, 11));
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> store().read(cut, 11).readAllBytes());
  }

  @Test
  void deletingFreesOneNameAndMayBeRepeated() {
    ObjectUrl url = create("a/gone", bytes(5, 1));
    create("a/gone too soon", bytes(5, 1));

    store().delete(url);
    store().delete(url);

    assertThat(keys(root())).containsExactly("a/gone too soon");
    assertThat(read(create("a/gone", bytes(5, 2)))).isEqualTo(bytes(5, 2));
  }

  @Test
  void deletesAFolderByWholePathParts() {
    Stream.of("in/a", "in/deep/100%#?", "in/.hidden", "inner/kept", "in.kept")
        .forEach(key -> create(key, bytes(5, 1)));

    store().deleteFolder(root().resolve("in"));
    store().deleteFolder(root().resolve("in"));

    assertThat(keys(root())).containsExactlyInAnyOrder("inner/kept", "in.kept");
  }

  @Test
  void creatingAFolderAddsNoObjectAndLosesNone() {
    ObjectUrl folder = root().resolve("new/deep");

    store().createFolder(folder);
    assertThat(keys(root())).isEmpty();

    store().sync(create("new/deep/file", bytes(5, 1)));
    store().createFolder(folder);
    assertThat(keys(root())).containsExactly("new/deep/file");
  }

  static void assertFails(Kind kind, ObjectUrl url, Runnable call) {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(call::run)
        .withMessageContaining(url.toString())
        .satisfies(error -> assertThat(error.kind()).as(error.toString()).isEqualTo(kind));
  }

  static byte[] bytes(int sizeBytes, long seed) {
    byte[] bytes = new byte[sizeBytes];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  ObjectUrl create(String key, byte[] content) {
    ObjectUrl url = root().resolve(key);
    store().create(url, new ByteArrayInputStream(content), content.length);
    return url;
  }

  List<String> keys(ObjectUrl prefix) {
    try (Stream<StoredObject> listed = store().list(prefix)) {
      return listed.map(found -> found.url().keyUnder(root()).orElseThrow()).toList();
    }
  }

  byte[] read(ObjectUrl url) {
    return read(store().stat(url).orElseThrow());
  }

  private byte[] read(StoredObject object) {
    byte[] content = new byte[(int) object.sizeBytes()];
    try (ObjectReader reader = store().open(object.url(), object.sizeBytes(), object.stamp())) {
      reader.read(0, ByteBuffer.wrap(content));
    }
    return content;
  }

  private ObjectReader open(ObjectUrl url) {
    StoredObject object = store().stat(url).orElseThrow();
    return store().open(url, object.sizeBytes(), object.stamp());
  }

  private static InputStream body(int sizeBytes, long seed) {
    return new ByteArrayInputStream(bytes(sizeBytes, seed));
  }
}
