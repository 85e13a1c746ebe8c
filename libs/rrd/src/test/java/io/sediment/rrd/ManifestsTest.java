package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class ManifestsTest {
  @Test
  void aWrittenManifestReadsBackAsTheSameIndex() {
    for (String name : Samples.SDKS) {
      Recording recording = Samples.recording(name);
      ByteBuffer ipc = ByteBuffer.wrap(write(recording)).order(LITTLE_ENDIAN);

      assertThat(ChunkTable.read(ipc, recording.schema(), Long.MAX_VALUE))
          .isEqualTo(recording.chunks());
    }
  }

  @Test
  void mergesLayersAndListsEachChunkOnce() {
    List<Recording> layers =
        Samples.read(Samples.bytes("several.rrd")).stream()
            .sorted(Comparator.comparing(layer -> layer.store().getRecording()))
            .toList();

    byte[] ipc = write(layers.get(0), layers.get(0), layers.get(2));

    assertThat(Samples.columns(ipc))
        .containsEntry("chunk_entity_path", "[/__properties, /first, /__properties, /third]")
        .containsEntry("frame:start", "[null, 0, null, 2]")
        .containsEntry("frame:Scalars:scalars:num_rows", "[0, 1, 0, 1]")
        .containsEntry("Scalars:scalars:has_static_data", "[false, false, false, false]")
        .containsEntry("RecordingInfo:start_time:has_static_data", "[true, false, true, false]");
    assertThat(requireNonNull(Ipc.read(Ipc.toBatch(ipc)).column("chunk_key")).bytes(3))
        .isEqualTo(ByteBuffer.wrap(new byte[] {2, 1}));
  }

  @Test
  void namesNeverRepeat() {
    IpcBatch manifest = Ipc.read(Ipc.toBatch(write(Samples.recording("repeated-names.rrd"))));

    assertThat(manifest.fields()).extracting(Field::getName).doesNotHaveDuplicates();
    assertThat(entitiesWith(manifest, "frame:v:start")).containsExactlyInAnyOrder("/a", "/b");
    assertThat(entitiesWith(manifest, "frame:x_y:start")).containsExactlyInAnyOrder("/c", "/d");
    assertThat(manifest.fields())
        .filteredOn(field -> field.getName().endsWith(":has_static_data"))
        .extracting(field -> Sorbet.component(field).getName())
        .containsExactlyInAnyOrder("v", "x.y", "x_y", "RecordingInfo:start_time");
  }

  private static List<String> entitiesWith(IpcBatch manifest, String column) {
    ArrayView values = requireNonNull(manifest.column(column));
    ArrayView entities = requireNonNull(manifest.column("chunk_entity_path"));
    return IntStream.range(0, manifest.rows())
        .filter(row -> !values.isNull(row))
        .mapToObj(row -> UTF_8.decode(entities.bytes(row)).toString())
        .toList();
  }

  private static byte[] write(Recording... layers) {
    Schema merged =
        new Schema(
            Stream.of(layers)
                .flatMap(layer -> layer.schema().fields().stream())
                .distinct()
                .toList());
    return Manifests.write(
        merged,
        Stream.of(layers).map(Recording::chunks).toList(),
        (layer, chunk) -> new byte[] {(byte) layer, (byte) chunk});
  }
}
