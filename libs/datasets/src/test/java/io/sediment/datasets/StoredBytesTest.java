package io.sediment.datasets;

import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StoredObject;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredBytesTest {
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;
  private static final byte[] CONTENT = new byte[16 * MIB];

  static {
    new Random(1).nextBytes(CONTENT);
  }

  /** The length of each read that reached the store. */
  private final List<Integer> fetches = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 256 * KIB, 512 * KIB, 512 * KIB + 1, 3 * MIB})
  void anyReadsGiveTheBytesOfTheFile(int size) {
    for (int seed = 0; seed < 20; seed++) {
      var random = new Random(seed);
      try (StoredBytes bytes = open(seed % 4 == 0 ? "file:///a.rrd" : "s3://bucket/a.rrd", size)) {
        int end = 0;
        for (int step = 0; step < 30; step++) {
          int length = Math.min(size, random.nextInt(1 << random.nextInt(20)));
          int[] offsets = {0, end, size, random.nextInt(size + 1)};
          int offset = Math.min(offsets[random.nextInt(offsets.length)], size - length);
          ByteBuffer read = bytes.read(offset, length);

          assertThat(read.position()).isZero();
          assertThat(read.mismatch(ByteBuffer.wrap(CONTENT, offset, length)))
              .as("seed %d, step %d", seed, step)
              .isEqualTo(-1);
          end = offset + length;
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"512, 1", "16384, 2"})
  void bothEndsOfARemoteFileTakeTwoRequestsOrOneIfItIsSmall(int sizeKib, int requests) {
    try (StoredBytes bytes = open("s3://bucket/a.rrd", sizeKib * KIB)) {
      bytes.read(0, 12);
      bytes.read(bytes.size() - 32, 32);
      bytes.read(bytes.size() - 100 * KIB, 90 * KIB);
      bytes.read(12, 4 * KIB);
    }

    assertThat(fetches).hasSize(requests);
  }

  @Test
  void aScanTakesFewRequestsOfABoundedSize() {
    try (StoredBytes bytes = open("s3://bucket/a.rrd", CONTENT.length)) {
      for (int offset = 0; offset + 1000 <= CONTENT.length; offset += 1000) {
        bytes.read(offset, 1000);
      }
    }

    assertThat(fetches).hasSizeLessThanOrEqualTo(10).allMatch(length -> length <= 4 * MIB);
  }

  @Test
  void jumpsReadLittleAhead() {
    try (StoredBytes bytes = open("s3://bucket/a.rrd", CONTENT.length)) {
      for (int offset = MIB; offset < CONTENT.length; offset += MIB) {
        bytes.read(offset, 16);
      }
    }

    assertThat(fetches).hasSize(15).containsOnly(16 * KIB);
  }

  @Test
  void aLocalFileIsNotReadAhead() {
    try (StoredBytes bytes = open("file:///a.rrd", MIB)) {
      bytes.read(5, 12);
    }

    assertThat(fetches).containsExactly(12);
  }

  private StoredBytes open(String url, int size) {
    return new StoredBytes(
        new ArrayStore(CONTENT, fetches::add),
        new StoredObject(ObjectUrl.parse(url), size, "stamp", Instant.EPOCH));
  }
}
