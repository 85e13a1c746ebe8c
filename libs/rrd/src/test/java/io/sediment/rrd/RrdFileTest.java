package io.sediment.rrd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Coverage;
import io.sediment.schemas.pack.TimeRange;
import io.sediment.schemas.rerun.ChunkMessage;
import io.sediment.schemas.rerun.Compression;
import io.sediment.schemas.rerun.StoreKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class RrdFileTest {
  @ParameterizedTest
  @FieldSource("io.sediment.rrd.Samples#SDKS")
  void readsTheSameEpisodeFromEverySdk(String name) {
    Recording recording = Samples.recording(name);

    assertThat(recording.store().getRecording() + ".rrd").isEqualTo(name);
    assertThat(recording.store().getApplication().getValue()).isEqualTo("sediment_sample");
    assertThat(recording.store().getKind()).isEqualTo(StoreKind.STORE_KIND_RECORDING);
    assertThat(recording.incomplete()).isFalse();
    assertThat(recording.summary().getRangesList())
        .extracting(TimeRange::getTimeline, TimeRange::getStart, TimeRange::getEnd)
        .contains(tuple("frame", 0L, 19L), tuple("elapsed", 0L, 1_900_000_000L));
    assertThat(Samples.properties(recording))
        .hasSize(4)
        .containsEntry("property:RecordingInfo:name", "[\"Pick up the cup\"]")
        .containsEntry("property:episode:task", "[\"pick\"]")
        .containsEntry("property:episode:success", "[true]")
        .containsKey("property:RecordingInfo:start_time");
    assertThat(recording.schema().fields())
        .filteredOn(
            field -> !field.getName().equals("log_tick") && !Sorbet.flag(field, Sorbet.IS_EMPTY))
        .isEqualTo(Samples.recording("sdk-0.47.0.rrd").schema().fields());
    assertThat(rowsOf(recording, "Scalars:scalars")).isEqualTo(20);
    assertThat(rowsOf(recording, "Image:buffer")).isEqualTo(4);
  }

  @Test
  void showsColumnsAsRerunsServerDoes() {
    Recording recording = Samples.recording("sdk-0.47.0.rrd");

    assertThat(recording.schema().fields())
        .extracting(Field::getName)
        .containsExactly(
            "rerun.controls.RowId",
            "elapsed",
            "frame",
            "log_time",
            "/arm/hand:Transform3D:translation",
            "/arm/joints:Scalars:scalars",
            "/camera:Image:buffer",
            "/camera:Image:format",
            "/log:TextLog:level",
            "/log:TextLog:text",
            "/world/cup:Clear:is_recursive",
            "/world/cup:Points3D:labels",
            "/world/cup:Points3D:positions",
            "/world/table:Boxes3D:half_sizes",
            "property:RecordingInfo:name",
            "property:RecordingInfo:start_time",
            "property:episode:success",
            "property:episode:task");
    Field box = Samples.field(recording, "/world/table:Boxes3D:half_sizes");
    assertThat(Sorbet.describe(box)).isEqualTo("list<float32[3]>");
    assertThat(box.getMetadata())
        .isEqualTo(
            Map.of(
                Sorbet.KIND,
                "data",
                Sorbet.ENTITY_PATH,
                "/world/table",
                Sorbet.COMPONENT,
                "Boxes3D:half_sizes",
                Sorbet.ARCHETYPE,
                "rerun.archetypes.Boxes3D",
                Sorbet.COMPONENT_TYPE,
                "rerun.components.HalfSize3D",
                Sorbet.IS_STATIC,
                "true"));
    assertThat(Samples.field(recording, "/world/cup:Clear:is_recursive").getMetadata())
        .containsEntry(Sorbet.IS_TOMBSTONE, "true");
  }

  @Test
  void migratesOldColumnsAndDropsChunksOfIndicators() {
    Recording recording = Samples.recording("sdk-0.23.4.rrd");

    assertThat(
            Sorbet.flag(
                Samples.field(recording, "/arm/hand:TransformAxes3D:axis_length"), Sorbet.IS_EMPTY))
        .isTrue();
    assertThat(recording.chunks().getEntityPathsList())
        .contains("/__properties")
        .doesNotContain("/__properties/recording");
    assertThat(
            recording.chunks().getCoveragesList().stream()
                .filter(Coverage::hasComponent)
                .flatMap(coverage -> coverage.getChunksList().stream())
                .distinct())
        .hasSize(recording.chunks().getOffsetsCount());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sdk-0.29.2.rrd",
        "sdk-0.36.2.rrd",
        "sdk-0.47.0.rrd",
        "several.rrd",
        "blueprint.rbl",
        "repeated-names.rrd",
        "properties.rrd",
        "long.rrd"
      })
  void aScanFindsWhatTheFooterSays(String name) {
    byte[] file = Samples.bytes(name);
    byte[] footerless = Samples.withoutFooter(file);

    assertThat(RrdFile.hasFooter(new ArraySource(file, false))).isTrue();
    assertThat(RrdFile.hasFooter(new ArraySource(footerless, false))).isFalse();
    assertThat(Samples.read(footerless)).isEqualTo(Samples.read(file));
    assertThat(RrdFile.read(new ArraySource(footerless, true), false))
        .isEqualTo(Samples.salvage(file));
    assertThat(Samples.read(footerless).get(0).schema())
        .isSameAs(Samples.read(file).get(0).schema());
  }

  @Test
  void listsEveryStoreInFileOrder() {
    List<Recording> recordings = Samples.read(Samples.bytes("several.rrd"));

    assertThat(recordings)
        .extracting(recording -> recording.store().getRecording())
        .containsExactlyInAnyOrder("first", "second", "third");
    assertThat(recordings)
        .isSortedAccordingTo(
            Comparator.comparingLong(recording -> recording.chunks().getOffsets(0)));
    assertThat(recordings)
        .extracting(recording -> recording.schema().digest())
        .doesNotHaveDuplicates();
    assertThat(Samples.recording("blueprint.rbl").store().getKind())
        .isEqualTo(StoreKind.STORE_KIND_BLUEPRINT);
  }

  @Test
  void putsAStoreAnnouncedAtTheStartFirst() {
    byte[] announced = Samples.bytes("sdk-0.47.0.rrd");
    int firstChunk =
        (int) Samples.read(announced).get(0).chunks().getOffsets(0) - Framing.MESSAGE_HEADER_BYTES;

    byte[] file =
        Bytes.concat(
            Arrays.copyOf(announced, firstChunk), Samples.bytes("sdk-0.27.3.rrd"), announced);

    assertThat(Samples.read(file))
        .extracting(recording -> recording.store().getRecording())
        .containsExactly("sdk-0.47.0", "sdk-0.27.3");
  }

  @ParameterizedTest
  @FieldSource("io.sediment.rrd.Samples#SDKS")
  void readsJoinedFiles(String name) {
    byte[] first = Samples.bytes(name);
    assertThat(Samples.read(Bytes.concat(first, first))).isEqualTo(Samples.read(first));

    for (String other : Samples.SDKS.stream().filter(sdk -> !sdk.equals(name)).toList()) {
      Recording alone = Samples.recording(other);
      ChunkIndex shifted =
          alone.chunks().toBuilder()
              .clearOffsets()
              .addAllOffsets(
                  Lists.transform(alone.chunks().getOffsetsList(), offset -> offset + first.length))
              .build();
      assertThat(Samples.read(Bytes.concat(first, Samples.bytes(other))))
          .containsExactly(
              Samples.recording(name),
              new Recording(alone.store(), alone.schema(), alone.summary(), shifted, false));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      type-change.rrd | '/sensor:value' from list<int32> to list<string>
      struct-growth.rrd | '/sensor:value' from list<struct<a: int64>> to list<struct<a: int64, b: int64>>
      timeline-change.rrd | 'clock' from int64 to duration[ns]
      """,
      quoteCharacter = '"')
  void refusesAColumnThatChangesType(String name, String change) {
    byte[] file = Samples.bytes(name);
    for (ByteSource source :
        List.of(
            new ArraySource(file, false),
            new ArraySource(file, true),
            new ArraySource(Samples.withoutFooter(file), false))) {
      for (boolean salvage : List.of(false, true)) {
        assertThatThrownBy(() -> RrdFile.read(source, salvage))
            .isInstanceOf(RrdException.class)
            .hasMessageContaining(change);
      }
    }
  }

  @Test
  void samplesARemoteFileInAFewSmallReads() {
    ArraySource source = new ArraySource(Samples.bytes("long.rrd"), true);

    assertThat(RrdFile.read(source, false)).containsExactly(Samples.recording("long.rrd"));
    assertThat(source.reads)
        .filteredOn(read -> read.offset() > 0 && read.offset() < source.size() - (256 << 10))
        .hasSize(8);
    assertThat(source.reads.stream().mapToInt(ArraySource.Read::length).sum()).isLessThan(50_000);
  }

  @Test
  void leavesLargePayloadsOfALocalFileUnread() {
    ArraySource source = new ArraySource(Samples.bytes("long.rrd"), false);

    assertThat(RrdFile.read(source, false)).hasSize(1);
    assertThat(source.reads.stream().mapToInt(ArraySource.Read::length).sum()).isLessThan(100_000);
  }

  @Test
  void letsTheSourcesFailureThrough() {
    ByteSource file = new ArraySource(Samples.bytes("sdk-0.23.4.rrd"), false);
    RuntimeException failure = new IndexOutOfBoundsException("The file shrank.");
    ByteSource failing =
        new ByteSource() {
          @Override
          public long size() {
            return file.size() + 1;
          }

          @Override
          public ByteBuffer read(long offset, int length) {
            if (offset + length > file.size()) {
              throw failure;
            }
            return file.read(offset, length);
          }

          @Override
          public boolean isRemote() {
            return false;
          }
        };

    assertThatThrownBy(() -> RrdFile.read(failing, true)).isSameAs(failure);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sdk-0.23.4.rrd", "sdk-0.27.3.rrd", "sdk-0.47.0.rrd", "properties.rrd"})
  void replacingChunkIdsChangesNothingElse(String name) throws IOException {
    Recording before = Samples.recording(name);
    byte[] file = Samples.renumbered(Samples.bytes(name));
    Recording after = Samples.read(file).get(0);

    assertThat(after.schema()).isEqualTo(before.schema());
    assertThat(after.summary()).isEqualTo(before.summary());
    assertThat(after.chunks().getCoveragesList()).isEqualTo(before.chunks().getCoveragesList());
    assertThat(Tuid.of(after.chunks().getIds(), 2)).isEqualTo(new Tuid(7, 2));
    ChunkMessage first = ChunkMessage.parseFrom(Samples.body(file, after.chunks(), 0));
    assertThat(first.getId().getNanos()).isEqualTo(7);
    assertThat(first.getId().hasCounter()).isTrue();
    assertThat(first.getCompression()).isEqualTo(Compression.COMPRESSION_NONE);
  }

  private static long rowsOf(Recording recording, String component) {
    return recording.chunks().getCoveragesList().stream()
        .filter(
            coverage ->
                coverage.getTimeline().equals("frame")
                    && coverage.getComponent().getName().equals(component))
        .flatMap(coverage -> coverage.getRowCountsList().stream())
        .mapToLong(Long::longValue)
        .sum();
  }
}
