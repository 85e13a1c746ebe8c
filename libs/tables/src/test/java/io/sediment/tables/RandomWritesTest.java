package io.sediment.tables;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.TableWrite;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random requests, upkeep and crashes, against a plain map. */
class RandomWritesTest {
  private static final int STEPS = Integer.getInteger("steps", 70);
  private static final int KEYS = 120;
  private static final List<Double> REALS = List.of(-1.5, -0.0, 0.0, 2.0, 7.25, Double.NaN);

  private final Map<Object, Map<String, Object>> model = new HashMap<>();
  private final Map<String, Field> columns = new LinkedHashMap<>();
  private final Map<Long, List<Map<String, Object>>> versions = new HashMap<>();
  private final Queue<TableWrite> upkeep = new ArrayDeque<>();
  private Random random = new Random(0);
  private boolean textKeys;
  private int upkeepCommitted;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreeWithAMapAtEveryVersion(int seed, @TempDir Path root) {
    random = new Random(seed);
    textKeys = seed % 4 >= 2;
    boolean indexed = seed % 2 == 1;
    Field key = textKeys ? Values.text("id") : Values.number("id");
    Field[] others = {Values.real("x"), Values.text("Kind of"), Values.blob("image")};
    Stream.of(others).forEach(field -> columns.put(field.getName(), field));
    // With no room for keys, each look-up goes through Lance and its index.
    try (var table = new GivenTable(root, indexed ? 0 : 1 << 20, key, others)) {
      if (indexed) {
        table.write(
            table.request(new Change.SetIndex("x", IndexKind.BTREE)),
            table.request(new Change.SetIndex("Kind of", IndexKind.BITMAP)));
      }
      for (int step = 0; step < STEPS; step++) {
        step(table, key, indexed);
        check(table, key);
      }
      assertThat(upkeepCommitted).isPositive();
      versions.forEach(
          (version, rows) -> {
            try (Snapshot past =
                table.folder.open(
                    requireNonNull(table.log.commits.get(version)).getLanceVersion())) {
              assertThat(Values.read(past.scan(Scan.ALL))).isEqualTo(rows);
              if (!rows.isEmpty()) {
                Map<String, Object> row = pick(rows);
                assertThat(Values.read(past.get(rows(table, List.of(key), List.of(row)), null)))
                    .containsExactly(row);
              }
            }
          });
    }
  }

  private void step(GivenTable table, Field key, boolean indexed) {
    int choice = random.nextInt(20);
    if (choice < 4) {
      // Prepared now and committed later, so that writes come in between.
      upkeep.addAll(
          table.prepare(
              snapshot ->
                  indexed && random.nextBoolean()
                      ? Indexing.plan(snapshot, true)
                      : new Compaction().plan(snapshot, true)));
    } else if (choice < 8) {
      for (TableWrite request = upkeep.poll(); request != null; request = upkeep.poll()) {
        deliver(table, List.of(request));
        Optional<DataException> refusal = table.refusal(request);
        refusal.ifPresent(
            reason -> assertThat(reason.code()).as(reason.detail()).isEqualTo(ErrorCode.CONFLICT));
        upkeepCommitted += refusal.isEmpty() ? 1 : 0;
      }
    } else if (choice < 11) {
      TableWrite request = changeColumns(table, key);
      deliver(table, List.of(request));
      assertThat(table.refusal(request).map(DataException::detail)).isEmpty();
    } else {
      var requests = new LinkedHashMap<TableWrite, Boolean>();
      for (int count = 1 + random.nextInt(4); count > 0; count--) {
        changeRows(table, key, requests);
      }
      deliver(table, List.copyOf(requests.keySet()));
      requests.forEach(
          (request, fits) ->
              assertThat(table.refusal(request).map(DataException::code))
                  .as("%s", table.refusal(request).map(DataException::detail))
                  .isEqualTo(fits ? Optional.empty() : Optional.of(ErrorCode.ALREADY_EXISTS)));
    }
  }

  /** Sometimes the writer dies before its report, or is given the requests twice. */
  private void deliver(GivenTable table, List<TableWrite> requests) {
    // A refusal that was lost is decided anew, which the model does not follow.
    table.log.losing = requests.size() == 1 && random.nextInt(4) == 0;
    table.writer.write(requests);
    if (table.log.losing || random.nextInt(8) == 0) {
      table.log.losing = false;
      table.restart();
      table.writer.write(requests);
    }
  }

  private void changeRows(GivenTable table, Field key, Map<TableWrite, Boolean> requests) {
    int choice = random.nextInt(30);
    if (choice < 3) {
      String kind = "k" + random.nextInt(8);
      model.values().removeIf(row -> kind.equals(row.get("Kind of")));
      requests.put(table.request(new Change.DeleteWhere("\"Kind of\" = '" + kind + "'")), true);
      return;
    }
    WriteMode mode =
        choice == 3
            ? WriteMode.OVERWRITE
            : pick(
                List.of(
                    WriteMode.INSERT,
                    WriteMode.UPSERT,
                    WriteMode.UPSERT,
                    WriteMode.UPDATE,
                    WriteMode.DELETE));
    List<Field> given =
        mode == WriteMode.DELETE
            ? List.of()
            : random.nextInt(3) == 0 ? some() : List.copyOf(columns.values());
    List<Map<String, Object>> rows = randomRows(given, mode == WriteMode.INSERT ? 3 : 25);
    boolean fits =
        mode != WriteMode.INSERT
            || rows.stream().noneMatch(row -> model.containsKey(row.get("id")));
    if (mode == WriteMode.OVERWRITE) {
      model.clear();
    }
    for (Map<String, Object> row : fits ? rows : List.<Map<String, Object>>of()) {
      if (mode == WriteMode.DELETE) {
        model.remove(row.get("id"));
      } else {
        set(row, given, mode != WriteMode.UPDATE);
      }
    }
    requests.put(
        table.stage(staging -> staging.write(mode, true, rows(table, with(key, given), rows))),
        fits);
  }

  private TableWrite changeColumns(GivenTable table, Field key) {
    List<String> added = columns.keySet().stream().filter(name -> name.startsWith("c")).toList();
    String free =
        IntStream.range(0, 1000)
            .mapToObj(i -> "c" + i)
            .filter(name -> !columns.containsKey(name))
            .findFirst()
            .orElseThrow();
    int choice = random.nextInt(added.isEmpty() ? 2 : 4);
    if (choice >= 2) {
      String name = pick(added);
      Field field = requireNonNull(columns.remove(name));
      for (Map<String, Object> row : model.values()) {
        Object value = row.remove(name);
        if (choice == 2 && value != null) {
          row.put(free, value);
        }
      }
      if (choice == 3) {
        return table.request(new Change.DropColumn(name));
      }
      columns.put(free, new Field(free, field.getFieldType(), null));
      return table.request(new Change.RenameColumn(name, free));
    }
    List<Field> given =
        choice == 0 ? List.of(pick(List.of(Values.number(free), Values.text(free)))) : some();
    given.forEach(field -> columns.put(field.getName(), field));
    List<Map<String, Object>> values = randomRows(given, random.nextBoolean() ? 1 : 60);
    values.forEach(row -> set(row, given, false));
    Rows rows = rows(table, with(key, given), values);
    return table.stage(
        staging -> choice == 0 ? staging.addColumns(rows) : staging.fillColumns(rows));
  }

  private void check(GivenTable table, Field key) {
    try (Snapshot now = table.open()) {
      List<Map<String, Object>> rows = Values.read(now.scan(Scan.ALL));
      assertThat(rows).containsExactlyInAnyOrderElementsOf(model.values());
      // Upkeep must not even change the order.
      assertThat(rows)
          .isEqualTo(versions.computeIfAbsent(table.log.head().getVersion(), version -> rows));

      String kind = "k" + random.nextInt(8);
      Object id = randomKey();
      Map<String, Predicate<Map<String, Object>>> filters =
          Map.of(
              "\"Kind of\" = '" + kind + "'",
              row -> kind.equals(row.get("Kind of")),
              "NOT (\"Kind of\" = '" + kind + "')",
              row -> !row.getOrDefault("Kind of", kind).equals(kind),
              "x IS NULL OR \"Kind of\" IS NULL",
              row -> !row.containsKey("x") || !row.containsKey("Kind of"),
              "x >= 0.0",
              row -> row.get("x") instanceof Double x && x.compareTo(0.0) >= 0,
              "NOT (x < 2.0 AND \"Kind of\" != '" + kind + "')",
              row ->
                  kind.equals(row.get("Kind of"))
                      || (row.get("x") instanceof Double x && x.compareTo(2.0) >= 0),
              "id = " + (textKeys ? "'" + id.toString().replace("'", "''") + "'" : id),
              row -> id.equals(row.get("id")));
      String where = pick(List.copyOf(new TreeSet<>(filters.keySet())));
      long offset = random.nextInt(3);
      assertThat(Values.read(now.scan(new Scan(null, where, offset, 50))))
          .as(where)
          .isEqualTo(rows.stream().filter(filters.get(where)).skip(offset).limit(50).toList());

      long[] positions = rows.isEmpty() ? new long[0] : random.longs(6, 0, rows.size()).toArray();
      assertThat(Values.read(now.take(positions, null)))
          .isEqualTo(LongStream.of(positions).mapToObj(at -> rows.get((int) at)).toList());
      List<Map<String, Object>> keys = randomRows(List.of(), 8);
      assertThat(Values.read(now.get(rows(table, List.of(key), keys), null)))
          .isEqualTo(
              keys.stream().map(row -> model.get(row.get("id"))).filter(Objects::nonNull).toList());
    }
  }

  private void set(Map<String, Object> row, List<Field> given, boolean inserts) {
    Object id = requireNonNull(row.get("id"));
    if (inserts || model.containsKey(id)) {
      Map<String, Object> stored = model.computeIfAbsent(id, absent -> new HashMap<>());
      given.forEach(field -> stored.remove(field.getName()));
      stored.putAll(row);
    }
  }

  private List<Map<String, Object>> randomRows(List<Field> fields, int most) {
    var rows = new LinkedHashMap<Object, Map<String, Object>>();
    for (int count = random.nextInt(most + 1); count > 0; count--) {
      Object id = randomKey();
      var row = new HashMap<String, Object>(Map.of("id", id));
      for (Field field : fields) {
        if (random.nextInt(5) > 0) {
          row.put(
              field.getName(),
              switch (field.getType().getTypeID()) {
                case Int -> random.nextLong();
                case FloatingPoint -> pick(REALS);
                case Utf8 -> "k" + random.nextInt(8);
                default -> ("b" + random.nextInt(99)).repeat(random.nextInt(3));
              });
        }
      }
      rows.put(id, row);
    }
    return List.copyOf(rows.values());
  }

  private Object randomKey() {
    long number = random.nextInt(KEYS) - 10L;
    return textKeys ? (number % 9 == 0 ? "🤖" : "it's \\") + number : (Object) number;
  }

  private List<Field> some() {
    var fields = new ArrayList<>(columns.values());
    Collections.shuffle(fields, random);
    return fields.subList(0, 1 + random.nextInt(2));
  }

  private static List<Field> with(Field key, List<Field> others) {
    return Stream.concat(others.stream(), Stream.of(key)).toList();
  }

  private static Rows rows(GivenTable table, List<Field> fields, List<Map<String, Object>> values) {
    return Values.rows(new Schema(fields), values, table.allocator);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
