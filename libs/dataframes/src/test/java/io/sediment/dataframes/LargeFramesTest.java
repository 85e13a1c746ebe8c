package io.sediment.dataframes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.dataframes.Logs.Row;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

/** What frames read and hold, and how they fail. */
class LargeFramesTest extends WithEngine {
  private static final FrameQuery ALL = new FrameQuery("frame", null, null, false);
  private static final FrameQuery FILLED = new FrameQuery("frame", null, null, true);

  private final MemoryDataset dataset = new MemoryDataset();

  @Test
  void streamsAResultThatFillMakesFarLargerThanItsChunks() {
    dataset.add("s", Logs.file(List.of(images(300_000), signal("/signal", 0, 2000))));

    long next = 0;
    try (Rows rows = engine.dataframe(dataset, FILLED).read(Narrowing.ALL)) {
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        var frames = (BigIntVector) batch.getVector("frame");
        for (int row = 0; row < batch.getRowCount(); row++) {
          assertThat(frames.get(row)).isEqualTo(next++);
        }
        assertThat(batch.getVector("/camera:blob").getNullCount()).isZero();
      }
    }

    assertThat(next).isEqualTo(2000);
    assertThat(allocator.getPeakMemoryAllocation()).isLessThan(150 << 20);
  }

  @Test
  void closingEarlyLeavesMostChunksUnread() {
    byte[] file = Logs.file(List.of(images(500_000)));
    IntStream.range(0, 500).forEach(segment -> dataset.add("s" + segment, file));

    try (Rows rows = engine.dataframe(dataset, ALL).read(Narrowing.ALL)) {
      assertThat(requireNonNull(rows.next()).getRowCount()).isPositive();
    }

    assertThat(dataset.takeBytesRead()).isLessThan(50L * file.length);
  }

  @Test
  void gathersTinySegmentsIntoBatches() {
    byte[] file = Logs.file(List.of(signal("/signal", 0, 3)));
    IntStream.range(0, 500).forEach(segment -> dataset.add("s" + segment, file));

    try (Rows rows = engine.dataframe(dataset, ALL).read(Narrowing.ALL)) {
      assertThat(requireNonNull(rows.next()).getRowCount()).isEqualTo(1500);
      assertThat(rows.next()).isNull();
    }
  }

  @Test
  void readsOnlyTheChunksOfTheRangeAndTheEntities() {
    var chunks = new ArrayList<List<Row>>(List.of(images(100_000)));
    IntStream.range(0, 100).forEach(i -> chunks.add(signal("/signal", 10L * i, 10)));
    dataset.add("s", Logs.file(chunks));
    Frame frame =
        engine.dataframe(dataset, new FrameQuery("frame", List.of("/signal"), null, true));

    assertThat(rows(frame, new Narrowing(null, null, 502, 505))).hasSize(4);

    assertThat(dataset.takeBytesRead()).isLessThan(Logs.file(chunks.subList(1, 2)).length);
  }

  @Test
  void skipsAnUnwantedColumnWhereAnotherHasEveryFrame() {
    dataset.add("s", Logs.file(List.of(images(100_000), signal("/signal", 0, 10))));

    assertThat(rows(engine.dataframe(dataset, ALL), Narrowing.to(List.of("/signal:x"))))
        .hasSize(10);

    assertThat(dataset.takeBytesRead()).isLessThan(100_000);
  }

  @Test
  void readsItAfterAllIfARepeatedFrameHidesAGap() {
    var repeating = new ArrayList<>(signal("/signal", -1, 1));
    IntStream.range(0, 2).forEach(i -> repeating.addAll(signal("/signal", 1, 1)));
    dataset.add("s", Logs.file(List.of(images(10), repeating)));
    dataset.add("t", Logs.file(List.of(signal("/signal", 7, 1))));

    assertThat(rows(engine.dataframe(dataset, ALL), Narrowing.to(List.of("frame", "/signal:x"))))
        .extracting(row -> row.get("frame"))
        .containsExactly(-1L, 0L, 1L, 7L);
  }

  @Test
  void goesThroughASegmentLargerThanTheLimitInWindows() {
    List<List<Row>> chunks =
        IntStream.range(0, 50).mapToObj(i -> signal("/signal", 2L * i, 3)).toList();
    dataset.add("s", Logs.file(chunks), size -> ChunkReader.LIMIT_BYTES / 5);

    assertThat(rows(engine.dataframe(dataset, FILLED), Narrowing.ALL)).hasSize(101);
  }

  @Test
  void siftsStaticCellsThatAreLargerThanTheLimitTogether() {
    List<List<Row>> chunks =
        LongStream.of(3, 9, 1, 4, 8, 2)
            .mapToObj(id -> List.of(new Row("/a", id, Map.of(), Map.of("x", List.of(id)))))
            .toList();
    dataset.add("s", Logs.file(chunks), size -> ChunkReader.LIMIT_BYTES / 2);

    Frame frame = engine.dataframe(dataset, new FrameQuery(null, null, null, false));

    assertThat(rows(frame, Narrowing.ALL))
        .containsExactly(Map.of(Frame.SEGMENT_ID, "s", "/a:x", List.of(9L)));
  }

  @Test
  void refusesChunksThatOverlapBeyondTheLimit() {
    List<List<Row>> chunks = List.of(signal("/a", 0, 3), signal("/b", 0, 3), signal("/c", 0, 3));
    dataset.add("s", Logs.file(chunks), size -> ChunkReader.LIMIT_BYTES / 2);

    assertThatThrownBy(() -> rows(engine.dataframe(dataset, ALL), Narrowing.ALL))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll("0.rrd", "Select fewer entities");
  }

  @Test
  void aDamagedChunkGivesValidRowsOrNamesItsFile() {
    byte[] file = Logs.file(List.of(images(3), signal("/signal", 0, 5)));
    dataset.add("s", file);
    List<Frame> frames =
        List.of(engine.dataframe(dataset, FILLED), engine.logged(dataset, "/camera", null));

    int refusals = 0;
    for (int position = 0; position < file.length; position++) {
      file[position] ^= (byte) (position % 2 == 0 ? 0x84 : 0x02);
      try {
        frames.forEach(frame -> rows(frame, Narrowing.ALL));
      } catch (DataException e) {
        assertThat(e).hasMessageContaining("0.rrd");
        refusals++;
      }
      file[position] ^= (byte) (position % 2 == 0 ? 0x84 : 0x02);
    }
    assertThat(refusals).isGreaterThan(100);
  }

  private static List<Row> images(int bytes) {
    return List.of(
        new Row("/camera", 0, Map.of("frame", 0L), Map.of("blob", List.of(new byte[bytes]))));
  }

  private static List<Row> signal(String entity, long first, int count) {
    return LongStream.range(first, first + count)
        .mapToObj(time -> new Row(entity, time, Map.of("frame", time), Map.of("x", List.of(time))))
        .toList();
  }
}
