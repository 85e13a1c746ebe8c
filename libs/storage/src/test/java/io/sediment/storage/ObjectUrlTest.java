package io.sediment.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.sediment.storage.StorageException.Kind;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectUrlTest {
  @ParameterizedTest
  @CsvSource({
    "file:///a/b.rrd, file:///a/b.rrd, /a/b.rrd, b.rrd",
    "FILE://localhost/a//./c/../b/, file:///a/b, /a/b, b",
    "file:/a/%2e%2E%2F../.., file:///, /, ''",
    "file:///a b/ü#1?.rrd, file:///a%20b/%C3%BC%231%3F.rrd, /a b/ü#1?.rrd, ü#1?.rrd",
    "file:///%c3%bc%41/100%, file:///%C3%BCA/100%25, /üA/100%, 100%",
    "file:///a@b:c+[d], file:///a@b:c+[d], /a@b:c+[d], a@b:c+[d]",
    "s3://bucket/a b//c/, s3://bucket/a%20b//c, a b//c, c",
    "s3://bucket/, s3://bucket, '', ''"
  })
  void hasOneSpelling(String given, String canonical, String path, String name) {
    ObjectUrl url = ObjectUrl.parse(given);

    assertThat(url).hasToString(canonical).isEqualTo(ObjectUrl.parse(canonical));
    assertThat(url.path()).isEqualTo(path);
    assertThat(url.name()).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource({
    "/plain/path, INVALID",
    "file:relative, INVALID",
    "file://, INVALID",
    "file://host/a, INVALID",
    "file:///a%00, INVALID",
    "s3:///key, INVALID",
    "s3://bucket/a/../b, INVALID",
    "s3://user:hunter2@bucket/key, INVALID",
    "s3://user:hunter2/more@bucket/key, INVALID",
    "s3://bucket/key?X-Amz-Signature=hunter2, INVALID",
    "https://example.invalid/a?x=1&X-Amz-Credential=hunter2, INVALID",
    "https://example.invalid/a?token=hunter2, NOT_FOUND",
    "memory:///a, NOT_FOUND"
  })
  void refusesWithoutEchoingASecret(String given, Kind kind) {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> ObjectUrl.parse(given))
        .withMessageNotContaining("hunter2")
        .satisfies(error -> assertThat(error.kind()).isEqualTo(kind));
  }

  @Test
  void aRootHoldsOnlyWhatIsBelowIt() {
    ObjectUrl root = ObjectUrl.parse("file:///data");

    assertThat(ObjectUrl.parse("file:///data2/a").keyUnder(root)).isEmpty();
    assertThat(ObjectUrl.parse("file:///data/../a").keyUnder(root)).isEmpty();
    assertThat(ObjectUrl.parse("s3://data/a").keyUnder(root)).isEmpty();
    assertThat(root.keyUnder(root)).contains("");
    assertThatExceptionOfType(StorageException.class).isThrownBy(() -> root.resolve("a/../../b"));
  }

  @Test
  void anyKeySurvivesPrintingAndParsing() {
    List<String> pieces =
        List.of("a", " ", "%", "%41", "#", "?", "+", "é", "😀", "\\", "\n", "/x", ".x");
    var random = new Random(1);
    for (String prefix : List.of("file:///", "file:///a%20b", "s3://bucket", "s3://bucket/p")) {
      ObjectUrl root = ObjectUrl.parse(prefix);
      for (int i = 0; i < 500; i++) {
        String key =
            random
                .ints(6, 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining("", "k", ""));
        ObjectUrl url = root.resolve(key);

        assertThat(ObjectUrl.parse(url.toString()).keyUnder(root)).contains(key);
        if (!url.isRemote()) {
          assertThat(ObjectUrl.of(url.toFile())).isEqualTo(url);
        }
      }
    }
  }
}
