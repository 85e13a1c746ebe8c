package io.sediment.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.minio.PutObjectArgs;
import io.sediment.storage.StorageException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3ObjectStoreTest extends ObjectStoreContract {
  @TempDir static Path folder;
  private static S3ProxyProcess s3;

  private final ObjectUrl root =
      ObjectUrl.parse("s3://" + S3ProxyProcess.BUCKET + "/" + UUID.randomUUID());

  @BeforeAll
  static void startS3() throws IOException {
    s3 = S3ProxyProcess.start(folder);
  }

  @AfterAll
  static void stopS3() throws Exception {
    s3.stop();
  }

  @Override
  ObjectStore store() {
    return new Stores(Optional.of(s3.settings()));
  }

  @Override
  ObjectUrl root() {
    return root;
  }

  @Override
  void replace(ObjectUrl url, byte[] content) throws Exception {
    s3.client()
        .putObject(
            S3ObjectStore.at(url, PutObjectArgs.builder()).data(content, content.length).build());
  }

  @Test
  void listsPastTheFirstPage() {
    ObjectStore store = store();
    for (int i = 0; i < 1001; i++) {
      store.create(root.resolve("key" + i), InputStream.nullInputStream(), 0);
    }

    assertThat(keys(root)).hasSize(1001).doesNotHaveDuplicates();
  }

  @Test
  void aDirectUrlNeedsNoKeys() throws IOException {
    ObjectUrl url = create("a b", bytes(10, 1));

    try (InputStream direct =
        URI.create(store().directUrl(url, Duration.ofMinutes(5)).orElseThrow())
            .toURL()
            .openStream()) {
      assertThat(direct).hasBinaryContent(bytes(10, 1));
    }
  }

  @Test
  void signsNothingWithoutAPublicEndpoint() {
    assertThat(
            storeAt(s3.settings().endpoint(), s3.settings().secretKey())
                .directUrl(root, Duration.ofMinutes(5)))
        .isEmpty();
  }

  @Test
  void tellsAWrongKeyFromAStoreThatIsDown() throws IOException {
    ObjectStore down = storeAt(S3ProxyProcess.unusedEndpoint(), "any-secret");

    assertFails(
        Kind.DENIED, root, () -> storeAt(s3.settings().endpoint(), "wrong-secret").stat(root));
    assertFails(Kind.UNAVAILABLE, root, () -> down.stat(root));
  }

  @Test
  void settingsDoNotPrintTheSecret() {
    assertThat(s3.settings().toString()).doesNotContain(s3.settings().secretKey());
  }

  private static ObjectStore storeAt(URI endpoint, String secretKey) {
    return new Stores(
        Optional.of(
            new S3Settings(
                endpoint, s3.settings().accessKey(), secretKey, "us-east-1", Optional.empty())));
  }
}
