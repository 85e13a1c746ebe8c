package io.sediment.tables;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.TableWrite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableWriterTest {
  private final GivenTable table;

  TableWriterTest(@TempDir Path root) {
    table = new GivenTable(root, 1 << 20, Values.number("id"), Values.text("label"));
  }

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void waitingRequestsShareAVersionAndABadOneIsRefusedAlone() {
    TableWrite repeat = table.stage(WriteMode.INSERT, List.of(row(3, "c"), row(1, "secret")));

    table.write(
        table.stage(WriteMode.INSERT, List.of(row(1, "a"), row(2, "a"))),
        repeat,
        table.stage(WriteMode.UPSERT, List.of(row(1, "b"))));

    assertThat(table.read()).containsExactly(row(2, "a"), row(1, "b"));
    assertThat(table.log.head().getVersion()).isEqualTo(1);
    assertThat(table.refusal(repeat).orElseThrow().detail()).contains("id = 1");
    assertThat(table.refusal(repeat).orElseThrow().summary()).doesNotContain("1");
  }

  @Test
  void aConditionalWriteHasItsVersionToItself() {
    TableWrite first = expecting(0, row(1, "a"));
    TableWrite stale = expecting(0, row(2, "b"));

    table.write(first, table.stage(WriteMode.INSERT, List.of(row(3, "c"))), stale);

    assertThat(requireNonNull(table.log.commits.get(1L)).getRows()).isEqualTo(1);
    assertThat(table.refusal(stale).orElseThrow().code()).isEqualTo(ErrorCode.PRECONDITION_FAILED);
  }

  @Test
  void aPredecessorCannotApplyAWriteAgain() {
    table.write(table.stage(WriteMode.APPEND, List.of(row(1, "a"))));
    TableWrite append = table.stage(WriteMode.APPEND, List.of(row(2, "b")));
    try (TableWriter successor = table.newWriter()) {
      table.log.losing = true;
      successor.write(List.of(append));
      table.log.losing = false;
    }

    assertThatThrownBy(() -> table.write(append)).hasMessageContaining("Another writer");
    table.write(append);

    assertThat(table.read()).containsExactly(row(1, "a"), row(2, "b"));
    assertThat(table.log.accepted).hasSize(2);
  }

  @Test
  void twoRacingWritersApplyEachRequestOnce() {
    List<TableWrite> appends =
        IntStream.range(0, 40)
            .mapToObj(id -> table.stage(WriteMode.APPEND, List.of(row(id, "a"))))
            .toList();
    Runnable race =
        () -> {
          try (TableWriter writer = table.newWriter()) {
            for (int next = 0; next < appends.size(); ) {
              try {
                writer.write(List.of(appends.get(next)));
                next++;
              } catch (DataException fenced) {
                assertThat(fenced.code()).isEqualTo(ErrorCode.UNAVAILABLE);
              }
            }
          }
        };

    CompletableFuture<Void> other =
        CompletableFuture.runAsync(race, work -> new Thread(work).start());
    race.run();
    other.join();

    assertThat(table.read())
        .isEqualTo(IntStream.range(0, 40).mapToObj(id -> row(id, "a")).toList());
    assertThat(table.log.head().getVersion()).isEqualTo(40);
  }

  @Test
  void aManifestTornByPowerLossIsDiscardedAndItsWriteAppliedAgain() throws IOException {
    TableWrite append = table.stage(WriteMode.APPEND, List.of(row(1, "a")));
    table.log.losing = true;
    table.write(append);
    table.log.losing = false;
    Files.write(Path.of(table.folder.manifest(2).orElseThrow().url().path()), new byte[10]);

    table.restart();
    table.write(append);

    assertThat(table.read()).containsExactly(row(1, "a"));
  }

  @Test
  void aLargeWriteStagedBeforeAColumnChangedIsRefused() {
    TableWrite large = table.stage(WriteMode.INSERT, many(0, 3000));

    table.write(table.request(new Change.RenameColumn("label", "name")), large);

    assertThat(table.refusal(large).orElseThrow().code()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(table.read()).isEmpty();
  }

  @Test
  void largeWritesCheckTheirKeysAgainstTheTable() {
    table.write(table.stage(WriteMode.INSERT, many(0, 3000)));
    TableWrite overlapping = table.stage(WriteMode.INSERT, many(2999, 6000));

    table.write(overlapping, table.stage(WriteMode.UPSERT, many(1000, 4000)));

    assertThat(table.refusal(overlapping).orElseThrow().detail()).contains("id = 2999");
    assertThat(table.read()).isEqualTo(many(0, 4000));
  }

  @Test
  void anUpsertReplacesEveryRowOfAKeyThatWasAppendedTwice() {
    table.write(
        table.stage(
            WriteMode.APPEND, List.of(row(1, "a"), row(1, "b"), Map.of("label", "no key"))));

    table.write(table.stage(WriteMode.UPSERT, List.of(row(1, "c"))));

    assertThat(table.read()).containsExactly(Map.of("label", "no key"), row(1, "c"));
  }

  @Test
  void aWriteThatFailsHalfWayLeavesNoFile() {
    List<Map<String, Object>> rows = many(0, 3000);
    Schema schema = new Schema(List.of(Values.number("id"), Values.text("label")));
    Supplier<Rows> batch = () -> Values.rows(schema, rows, table.allocator);

    assertThatThrownBy(
            () ->
                table.stage(
                    staging ->
                        staging.write(
                            WriteMode.INSERT,
                            true,
                            Streams.concat(schema, List.of(batch, batch).iterator()))))
        .hasMessageContaining("rows 1 and 3,001");

    assertThat(Path.of(table.folder.file("data").path())).isEmptyDirectory();
  }

  @Test
  void fragmentsThatAreWrittenAtOnceKeepTheirOrderOrAllGo() {
    List<Map<String, Object>> rows =
        IntStream.range(0, 3 * NewFiles.FRAGMENT_ROWS + 5).mapToObj(id -> row(id, "a")).toList();
    Schema schema = new Schema(List.of(Values.number("id"), Values.text("label")));
    List<Supplier<Rows>> repeating =
        List.of(
            () -> Values.rows(schema, rows, table.allocator),
            () -> Values.rows(schema, rows.subList(7, 8), table.allocator));
    Rows failing = Streams.concat(schema, repeating.iterator());

    assertThatThrownBy(() -> table.stage(staging -> staging.write(WriteMode.INSERT, true, failing)))
        .hasMessageContaining("repeated");
    assertThat(Path.of(table.folder.file("data").path())).isEmptyDirectory();

    table.write(table.stage(WriteMode.INSERT, rows));
    assertThat(table.read().equals(rows)).isTrue();
  }

  @Test
  void aKeyRepeatedBeyondThoseInMemoryIsFound() {
    var rows = new ArrayList<>(many(0, 500));
    var schema = new Schema(List.of(Values.number("id")));
    assertThat(
            Values.read(
                new UniqueKeys(List.of("id"), Values.rows(schema, rows, table.allocator), 10)))
        .hasSize(500);

    rows.add(row(300, "again"));

    assertThatThrownBy(
            () ->
                Values.read(
                    new UniqueKeys(List.of("id"), Values.rows(schema, rows, table.allocator), 10)))
        .hasMessageContaining("rows 301 and 501");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id = 1 LIMIT 1",
        "id = 1) OR (true",
        "\"lable\" != 'a'",
        "label = 'a",
        "id",
        " ",
        "id = 1; true",
        "id = 1/0"
      })
  void aBadPredicateDeletesNothing(String predicate) {
    table.write(table.stage(WriteMode.INSERT, List.of(row(1, "a"))));
    TableWrite delete = table.request(new Change.DeleteWhere(predicate));

    table.write(delete);

    assertThat(table.refusal(delete).orElseThrow().code()).isEqualTo(ErrorCode.INVALID);
    assertThat(table.read()).hasSize(1);
  }

  @Test
  void theDeepestPredicatesRunAndDeeperOnesAreRefused() {
    table.write(table.stage(WriteMode.INSERT, List.of(row(1, "a"))));
    try (Snapshot now = table.open()) {
      assertThat(Values.read(now.scan(new Scan(null, "248 = id" + " + 1".repeat(247))))).hasSize(1);
      assertThat(Values.read(now.scan(new Scan(null, "id IN (1" + ", -2".repeat(20_000) + ")"))))
          .hasSize(1);
      assertThatThrownBy(() -> now.scan(new Scan(null, "1 = id" + " + 1".repeat(5000))))
          .hasMessageContaining("250 names and operators");
      assertThatThrownBy(
              () ->
                  Values.read(
                      now.scan(new Scan(null, "(".repeat(50_000) + "true" + ")".repeat(50_000)))))
          .isInstanceOf(DataException.class);
    }
  }

  private TableWrite expecting(long version, Map<String, Object> row) {
    return TableWrite.newBuilder(table.stage(WriteMode.INSERT, List.of(row)))
        .setExpectedVersion(version)
        .build();
  }

  /** A thousand of them are too many for a ticket. */
  private static List<Map<String, Object>> many(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> row(id, "x".repeat(1100))).toList();
  }

  private static Map<String, Object> row(long id, String label) {
    return Map.of("id", id, "label", label);
  }
}
