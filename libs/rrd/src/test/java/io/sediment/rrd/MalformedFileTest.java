package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Property;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MalformedFileTest {
  private static final int MUTANTS = Integer.getInteger("mutants", 2000);

  @Test
  void saysWhatAFileIsInstead() {
    assertRefused(new byte[0], "is empty.");
    assertRefused(
        "version https://git-lfs.github.com/spec/v1\noid sha256:0\n".getBytes(UTF_8),
        "is a Git LFS pointer");
    assertRefused("a,b\n1,2\n".getBytes(UTF_8), "is not a Rerun recording");
    assertRefused(Samples.bytes("sdk-0.22.1.rrd"), "was written by Rerun 0.22.1;");
    assertRefused(Arrays.copyOf(Samples.bytes("sdk-0.47.0.rrd"), 12), "holds no whole chunk");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sdk-0.27.3.rrd", "repeated-names.rrd"})
  void aCutAnywhereIsRefusedAndSalvageKeepsTheWholeChunks(String name) {
    byte[] file = Samples.bytes(name);
    ChunkIndex chunks = Samples.read(file).get(0).chunks();
    Set<Integer> boundaries = messageBoundaries(file);

    for (int length = 0; length < file.length; length++) {
      byte[] cut = Arrays.copyOf(file, length);
      int whole =
          (int)
              IntStream.range(0, chunks.getOffsetsCount())
                  .filter(i -> chunks.getOffsets(i) + chunks.getSizes(i) <= cut.length)
                  .count();
      if (whole == 0) {
        assertRefused(cut, "");
        assertThatThrownBy(() -> Samples.salvage(cut)).isInstanceOf(RrdException.class);
        continue;
      }
      Recording salvaged = Samples.salvage(cut).get(0);
      assertThat(salvaged.chunks().getOffsetsList())
          .isEqualTo(chunks.getOffsetsList().subList(0, whole));
      assertThat(salvaged.incomplete()).isEqualTo(!boundaries.contains(length));
      if (salvaged.incomplete()) {
        assertThatThrownBy(() -> Samples.read(cut))
            .isInstanceOf(RrdException.class)
            .hasMessageStartingWith("is cut inside a message at byte ")
            .hasMessageContaining("salvage");
      } else {
        assertThat(Samples.read(cut)).containsExactly(salvaged);
      }
    }
  }

  @Test
  void salvageScansPastADamagedFooter() {
    byte[] file = Samples.bytes("sdk-0.47.0.rrd");
    file[Samples.footerOffset(file) + 100] ^= 1;

    assertRefused(file, "is damaged: its footer does not match its checksum.");
    assertThat(Samples.salvage(file)).containsExactly(Samples.recording("sdk-0.47.0.rrd"));
  }

  @Test
  void salvageSkipsADamagedChunk() {
    byte[] file = Samples.bytes("sdk-0.27.3.rrd");
    ChunkIndex chunks = Samples.read(file).get(0).chunks();
    Arrays.fill(file, (int) chunks.getOffsets(1), (int) chunks.getOffsets(1) + 100, (byte) -1);

    assertRefused(file, "is damaged");
    assertThat(Samples.salvage(file).get(0).chunks().getOffsetsList())
        .hasSize(chunks.getOffsetsCount() - 1)
        .doesNotContain(chunks.getOffsets(1));
  }

  @Test
  void refusesBytesAfterTheEnd() {
    byte[] file = Bytes.concat(Samples.bytes("sdk-0.47.0.rrd"), new byte[4096]);

    assertRefused(file, "is damaged: what follows the end of a recording");
    assertThat(Samples.salvage(file).get(0).chunks())
        .isEqualTo(Samples.recording("sdk-0.47.0.rrd").chunks());
  }

  @Test
  void refusesAManifestThatPointsPastTheData() {
    byte[] file = Samples.bytes("sdk-0.47.0.rrd");
    int footer = Samples.footerOffset(file);
    byte[] shortened =
        Bytes.concat(Arrays.copyOf(file, 1000), Arrays.copyOfRange(file, footer, file.length));
    ByteBuffer.wrap(shortened)
        .order(LITTLE_ENDIAN)
        .putLong(shortened.length - Framing.TRAILER_BYTES, 1000);

    assertRefused(shortened, "is damaged: its manifest places a chunk outside the data");
  }

  @Test
  void refusesTypesNestedWithoutEnd() {
    Field field = Field.nullable("item", ArrowType.Bool.INSTANCE);
    for (int depth = 0; depth < 100; depth++) {
      field = new Field("item", FieldType.nullable(ArrowType.List.INSTANCE), List.of(field));
    }
    ByteBuffer ipc = ByteBuffer.wrap(Ipc.writeSchema(new Schema(List.of(field))));

    assertThatThrownBy(() -> Ipc.readSchema(ipc))
        .isInstanceOf(RrdException.class)
        .hasMessageContaining("nested");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sdk-0.23.4.rrd", "sdk-0.29.2.rrd", "sdk-0.47.0.rrd", "properties.rrd"})
  void mutatedBytesAreReadOrRefused(String name) {
    byte[] file = Samples.bytes(name);
    mutate(file, RrdFile.hasFooter(new ArraySource(file, false)));
    // LZ4 would catch most changes before they reach the Arrow reader.
    mutate(Samples.renumbered(file), false);
  }

  private static void mutate(byte[] original, boolean hasFooter) {
    Random random = new Random(original.length);
    int refused = 0;
    for (int round = 0; round < MUTANTS; round++) {
      byte[] file = original.clone();
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(file.length - Integer.BYTES);
        switch (random.nextInt(3)) {
          case 0 -> file[at] = (byte) random.nextInt();
          case 1 -> file[at] ^= (byte) (1 << random.nextInt(8));
          default ->
              ByteBuffer.wrap(file)
                  .order(LITTLE_ENDIAN)
                  .putInt(
                      at,
                      List.of(0, -1, -4, Integer.MAX_VALUE, Integer.MIN_VALUE)
                          .get(random.nextInt(5)));
        }
      }
      if (hasFooter) {
        int start = Samples.footerOffset(original);
        int end = file.length - Framing.TRAILER_BYTES;
        ByteBuffer.wrap(file)
            .order(LITTLE_ENDIAN)
            .putInt(
                end + 16,
                XXHashFactory.safeInstance().hash32().hash(file, start, end - start, 7850921));
      }
      try {
        RrdFile.read(new ArraySource(file, random.nextBoolean()), random.nextInt(4) == 0)
            .forEach(MalformedFileTest::assertServable);
      } catch (RrdException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, MUTANTS - 1);
  }

  /** Whatever is accepted must not fail later, when it is served. */
  private static void assertServable(Recording recording) {
    assertThat(
            Manifests.write(
                new Schema(recording.schema().fields()),
                List.of(recording.chunks()),
                (layer, chunk) -> new byte[1]))
        .isNotEmpty();
    for (Property property : recording.summary().getPropertiesList()) {
      assertThat(
              Samples.table(
                  Sorbet.propertyColumn(Samples.field(recording, property.getColumn())),
                  List.of(property.getCell())))
          .isNotEmpty();
    }
  }

  /** Where a writer may stop and leave no trace of it: after any message but the End. */
  private static Set<Integer> messageBoundaries(byte[] file) {
    ByteBuffer bytes = ByteBuffer.wrap(file).order(LITTLE_ENDIAN);
    Set<Integer> boundaries = new HashSet<>();
    int position = Framing.STREAM_HEADER_BYTES;
    while (position < file.length && bytes.getLong(position) != Framing.END) {
      position += Framing.MESSAGE_HEADER_BYTES + (int) bytes.getLong(position + Long.BYTES);
      boundaries.add(position);
    }
    return boundaries;
  }

  private static void assertRefused(byte[] file, String start) {
    assertThatThrownBy(() -> Samples.read(file))
        .isInstanceOf(RrdException.class)
        .hasMessageStartingWith(start);
  }
}
