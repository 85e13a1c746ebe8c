package io.sediment.tables;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.TableWrite;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a table accepts comes back bit for bit. For more, give -Dseeds=N and -DfirstSeed=N. */
class RandomTypesTest {
  private static final Field ID = Values.number("id");

  /** The cell of column "c" for each id. */
  private final Map<Long, @Nullable Object> model = new TreeMap<>();

  private Random random = new Random(0);
  private RandomColumns columns = new RandomColumns(random);
  private Field column = ID;
  private long nextId;

  static IntStream seeds() {
    int first = Integer.getInteger("firstSeed", 0);
    return IntStream.range(first, first + Integer.getInteger("seeds", 16));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void cellsComeBackUnchanged(int seed, @TempDir Path root) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    columns = new RandomColumns(random);
    column = columns.column("c");
    try (var table = new GivenTable(root, 1 << 20, ID, column, Values.number("other"))) {
      for (int i = 0; i < 2; i++) {
        write(
            table,
            "append",
            fresh(),
            (staging, rows) -> staging.write(WriteMode.APPEND, true, rows));
      }
      write(
          table, "upsert", some(), (staging, rows) -> staging.write(WriteMode.UPSERT, true, rows));
      write(table, "backfill", some(), Staging::fillColumns);
      rewrite(table);
      if (column.isNullable()) {
        table.write(table.request(new Change.DropColumn("c")));
        model.replaceAll((id, cell) -> null);
        write(table, "add column", List.of(), Staging::addColumns);
        write(table, "backfill", some(), Staging::fillColumns);
        write(
            table,
            "append",
            fresh(),
            (staging, rows) -> staging.write(WriteMode.APPEND, true, rows));
        rewrite(table);
      }
    }
  }

  private void write(
      GivenTable table, String step, List<Long> ids, BiFunction<Staging, Rows, Tickets.Stub> how) {
    var before = new TreeMap<>(model);
    var batches = new ArrayList<List<List<?>>>();
    for (List<Long> part : Lists.partition(ids, 1 + ids.size() / (1 + random.nextInt(3)))) {
      Supplier<@Nullable Object> cells = columns.cells(column);
      part.forEach(id -> model.put(id, cells.get()));
      if (random.nextInt(12) == 0) {
        model.put(columns.pick(part), columns.huge(column));
      }
      batches.add(part.stream().<List<?>>map(this::row).toList());
    }
    Rows rows = Cells.send(new Schema(List.of(ID, column)), batches, columns, table.allocator);
    if (!attempt(() -> commit(table, step, table.stage(staging -> how.apply(staging, rows))))) {
      model.clear();
      model.putAll(before);
    }
  }

  /** Returns false if the cells were refused for the one reason that the manual gives. */
  @CanIgnoreReturnValue
  private static boolean attempt(Runnable step) {
    try {
      step.run();
      return true;
    } catch (DataException refused) {
      assertThat(refused.detail()).contains("In place of a null struct");
      return false;
    }
  }

  /** In both, the server itself carries the cells over to a new file. */
  private void rewrite(GivenTable table) {
    attempt(() -> touchOtherColumn(table));
    attempt(() -> compact(table));
  }

  private void touchOtherColumn(GivenTable table) {
    var schema = new Schema(List.of(ID, Values.number("other")));
    List<Map<String, Object>> rows =
        some().stream().map(id -> Map.<String, Object>of("id", id, "other", id)).toList();
    commit(
        table,
        "partial upsert",
        table.stage(
            staging ->
                staging.write(WriteMode.UPSERT, true, Values.rows(schema, rows, table.allocator))));
  }

  private void compact(GivenTable table) {
    table
        .prepare(snapshot -> new Compaction().plan(snapshot, true))
        .forEach(request -> commit(table, "compaction", request));
  }

  private void commit(GivenTable table, String step, TableWrite request) {
    table.commit(request);
    String context = step + " of " + column;
    List<String> names = List.of("id", "c");
    try (Snapshot now = table.open()) {
      List<List<?>> scanned = Cells.read(now.scan(new Scan(names, null)));
      List<Long> ids = scanned.stream().map(RandomTypesTest::id).toList();
      assertThat(ids.stream().sorted().toList().equals(List.copyOf(model.keySet()))).isTrue();
      compare("scan after " + context, scanned, ids);

      long[] positions =
          ids.isEmpty()
              ? new long[0]
              : random.longs(1 + random.nextInt(20), 0, ids.size()).toArray();
      List<Long> taken = LongStream.of(positions).mapToObj(at -> ids.get((int) at)).toList();
      compare("take after " + context, Cells.read(now.take(positions, names)), taken);
      List<Map<String, Object>> keys =
          taken.stream().limit(2).map(id -> Map.<String, Object>of("id", id)).toList();
      Rows got = now.get(Values.rows(new Schema(List.of(ID)), keys, table.allocator), names);
      compare("get after " + context, Cells.read(got), taken.subList(0, keys.size()));

      compare(
          "filter after " + context,
          Cells.read(now.scan(new Scan(names, "id % 7 < 2"))),
          ids.stream().filter(id -> id % 7 < 2).toList());
      if (!now.columns().isBlob("c")) {
        compare(
            "IS NULL after " + context,
            Cells.read(now.scan(new Scan(names, "c IS NULL"))),
            ids.stream().filter(id -> model.get(id) == null).toList());
      }
    }
  }

  /** Shows only the first difference, since rows can be large. */
  private void compare(String what, List<List<?>> actual, List<Long> ids) {
    assertThat(actual.size()).as(what).isEqualTo(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      if (!actual.get(i).equals(row(ids.get(i)))) {
        assertThat(show(actual.get(i))).as(what).isEqualTo(show(row(ids.get(i))));
      }
    }
  }

  private static String show(@Nullable Object cell) {
    if (cell instanceof List<?> items) {
      return items.stream().map(RandomTypesTest::show).toList().toString();
    }
    return cell instanceof ByteString bytes
        ? "0x" + HexFormat.of().formatHex(bytes.toByteArray())
        : "null";
  }

  private List<?> row(long id) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(0, id);
    return Arrays.asList(ByteString.copyFrom(bytes), model.get(id));
  }

  private static long id(List<?> row) {
    return ((ByteString) row.get(0)).asReadOnlyByteBuffer().order(LITTLE_ENDIAN).getLong();
  }

  private List<Long> fresh() {
    long first = nextId;
    nextId += columns.pick(List.of(1, 2, 9, 9, 300, 300, 5000));
    if (random.nextInt(100) == 0) {
      nextId += 70_000;
    }
    return LongStream.range(first, nextId).boxed().toList();
  }

  private List<Long> some() {
    var ids = new ArrayList<>(model.keySet());
    Collections.shuffle(ids, random);
    return ids.subList(0, Math.min(ids.size(), columns.pick(List.of(1, 5, 200, 3000))));
  }
}
