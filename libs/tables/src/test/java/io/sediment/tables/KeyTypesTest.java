package io.sediment.tables;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.TableWrite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keys and indexes of every type that may have them. */
class KeyTypesTest {
  private static final List<String> NUMBERS =
      List.of("0", "-1", "1", "127", "300", "0.0", "-0.0", "0.5", "9223372036854775807", "1e300");
  private static final List<String> TIMES =
      List.of(
          "date '1970-01-02'",
          "timestamp '1970-01-01 00:00:01'",
          "timestamp '1970-01-01 00:00:00.0000015'",
          "timestamp(9) '1970-01-01 00:00:00.000000001'",
          "'1970-01-01T00:00:00Z'");
  private static final List<String> COMPARISONS =
      List.of(
          "c = %s",
          "c != %s",
          "c < %s",
          "c >= %s",
          "NOT c > %s",
          "c IN (%s, NULL)",
          "c NOT IN (%s, NULL)",
          "c BETWEEN %1$s AND %1$s",
          "c <= %s OR c IS NULL",
          "%s > c");

  private Random random = new Random(0);
  private RandomColumns columns = new RandomColumns(random);
  private Field column = Values.number("c");

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", RandomColumns.FLAT.size()));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aKeyFindsItsRowWithNoCacheAndWithOrWithoutItsIndex(int seed, @TempDir Path root) {
    List<List<?>> keys = values(seed).stream().distinct().<List<?>>map(List::of).toList();
    try (var table = new GivenTable(root, 0, column)) {
      Function<List<List<?>>, Rows> send =
          rows -> Cells.send(new Schema(List.of(column)), List.of(rows), columns, table.allocator);
      List<List<?>> first = keys.subList(0, keys.size() / 2);
      table.commit(table.stage(to -> to.write(WriteMode.INSERT, true, send.apply(first))));
      try (Snapshot now = table.open()) {
        assertThat(Cells.read(now.get(send.apply(keys), null))).isEqualTo(first);
      }

      index(table);
      table.commit(table.stage(to -> to.write(WriteMode.UPSERT, true, send.apply(keys))));
      index(table);

      List<List<?>> taken = List.of(columns.pick(keys));
      TableWrite again = table.stage(to -> to.write(WriteMode.INSERT, true, send.apply(taken)));
      table.write(again);
      assertThat(table.refusal(again).map(DataException::code)).contains(ErrorCode.ALREADY_EXISTS);
      try (Snapshot now = table.open()) {
        assertThat(now.rowCount()).isEqualTo(keys.size());
        assertThat(Cells.read(now.get(send.apply(keys), null))).isEqualTo(keys);
      }
    }
  }

  static IntStream indexedSeeds() {
    List<ArrowType> types = RandomColumns.FLAT;
    return seeds()
        .filter(
            seed -> ColumnRules.isIndexable(Field.nullable("c", types.get(seed % types.size()))));
  }

  @ParameterizedTest
  @MethodSource("indexedSeeds")
  void anIndexChangesNoResult(int seed, @TempDir Path root) {
    var cells = new ArrayList<@Nullable Object>(values(seed));
    cells.add(null);
    List<List<?>> rows = cells.stream().<List<?>>map(Collections::singletonList).toList();
    List<String> filters =
        Stream.generate(this::filter).limit(Integer.getInteger("filters", 8)).toList();
    try (var table = new GivenTable(root, 0, Values.number("id"), column)) {
      Rows sent = Cells.send(new Schema(List.of(column)), List.of(rows), columns, table.allocator);
      table.commit(table.stage(staging -> staging.write(WriteMode.APPEND, false, sent)));
      List<Object> scanned = filters.stream().map(filter -> result(table, filter)).toList();

      for (IndexKind kind :
          ColumnRules.suitsBitmap(column)
              ? EnumSet.allOf(IndexKind.class)
              : EnumSet.of(IndexKind.BTREE)) {
        table.commit(table.request(new Change.SetIndex("c", kind)));
        index(table);
        try (Snapshot now = table.open()) {
          assertThat(now.rowsIndexed("c")).isEqualTo(rows.size());
        }
        for (int i = 0; i < filters.size(); i++) {
          assertThat(result(table, filters.get(i)))
              .as("%s with a %s, for %s", filters.get(i), kind, column.getType())
              .isEqualTo(scanned.get(i));
        }
      }
    }
  }

  /** Small and random ones, and the least and greatest that the bits can hold. */
  private List<Object> values(int seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    columns = new RandomColumns(random);
    column = Field.nullable("c", RandomColumns.FLAT.get(seed % RandomColumns.FLAT.size()));
    var values = new ArrayList<Object>();
    for (int i = 0; i < 40; i++) {
      values.add(requireNonNull(columns.present(column).get()));
    }
    if (EnumSet.of(
            ArrowType.ArrowTypeID.Int,
            ArrowType.ArrowTypeID.FloatingPoint,
            ArrowType.ArrowTypeID.Timestamp,
            ArrowType.ArrowTypeID.Date)
        .contains(column.getType().getTypeID())) {
      for (int[] ends : new int[][] {{0, 0}, {1, 0}, {0, 0x80}, {-1, 0x7f}, {-1, -1}}) {
        byte[] bytes = new byte[Cells.fixedSize(column.getType())];
        Arrays.fill(bytes, (byte) Math.min(0, ends[0]));
        bytes[bytes.length - 1] = (byte) ends[1];
        bytes[0] |= (byte) Math.max(0, ends[0]);
        values.add(ByteString.copyFrom(bytes));
      }
    }
    Collections.shuffle(values, random);
    return values;
  }

  private String filter() {
    List<String> literals =
        switch (column.getType().getTypeID()) {
          case Bool -> List.of("true", "false");
          case Utf8, LargeUtf8 ->
              List.of("''", "'a'", "'the quick '", "'é'", "'🤖'", "'a%'", "'\\'");
          case Date, Timestamp -> TIMES;
          default -> NUMBERS;
        };
    boolean like = literals.contains("'a%'") && random.nextInt(4) == 0;
    return like
        ? "c LIKE " + columns.pick(List.of("'a%'", "'a_%'", "'%'", "'é%'", "'a%b'", "'\\\\%'"))
        : columns.pick(COMPARISONS).formatted(columns.pick(literals));
  }

  /** The rows, or why there are none. */
  private static Object result(GivenTable table, String filter) {
    try (Snapshot now = table.open()) {
      return Cells.read(now.scan(new Scan(List.of("c"), filter)));
    } catch (DataException refused) {
      return refused.code();
    }
  }

  private static void index(GivenTable table) {
    table.prepare(now -> Indexing.plan(now, true)).forEach(table::commit);
  }
}
