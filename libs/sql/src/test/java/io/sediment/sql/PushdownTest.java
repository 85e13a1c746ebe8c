package io.sediment.sql;

import static io.sediment.sql.Condition.Operator.AT_LEAST;
import static io.sediment.sql.Condition.Operator.AT_MOST;
import static io.sediment.sql.Condition.Operator.GREATER;
import static io.sediment.sql.Condition.Operator.IN;
import static io.sediment.sql.Condition.Operator.IS_NULL;
import static io.sediment.sql.Condition.Operator.LESS;
import static io.sediment.sql.Condition.Operator.NOT_EQUAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.rows.RowBuffer;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.sql.Catalog.Scanned;
import io.sediment.sql.Condition.Operator;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PushdownTest {
  private static final Catalog CATALOG = new Catalog(Catalog.ROOMY);

  /** The cells are drawn from the values; a query compares with those, and with the others. */
  private record Column(String name, String type, String values, String others) {
    List<String> constants() {
      return List.of((values + ";" + others).split(";"));
    }
  }

  private static final List<Column> COLUMNS =
      List.of(
          new Column("i", "INTEGER", "-1;0;1;2;3", "1.5;2e0;2.5e0;5000000000;'1';NULL"),
          new Column("u", "UBIGINT", "0;1;18446744073709551615", "-1;9223372036854775808;1e19"),
          new Column("b", "BIGINT", "9007199254740992;9007199254740993;1", "9007199254740992e0"),
          new Column("d", "DOUBLE", "'nan';'-nan';'-inf';'inf';0;'-0.0';0.1;1", "0.1::FLOAT"),
          new Column("f", "FLOAT", "'nan';'inf';0;'-0.0';0.1;16777216", "0.1e0;16777217;1e300"),
          new Column("m", "DECIMAL(9, 2)", "-1.5;0;1.25", "1.251;1.25e0;1"),
          new Column(
              "s",
              "VARCHAR",
              "'';'a';'A';'ab';'é';'🤖';'ｚ';'a''b';('a' || chr(0) || 'b')",
              "'a' COLLATE nocase"),
          new Column("o", "BOOLEAN", "true;false", "NULL"),
          new Column("y", "DATE", "'1969-12-31';'2020-01-01'", "TIMESTAMP '2020-01-01 01:00:00'"),
          new Column(
              "n",
              "TIMESTAMP_NS",
              "'1969-12-31 23:59:59.9999995';'2020-01-01';'2020-01-01 00:00:00.0000006'",
              "TIMESTAMP '1970-01-01';DATE '2020-01-01';TIMESTAMP '2020-01-01 00:00:00.000001'"),
          new Column(
              "z",
              "TIMESTAMPTZ",
              "'2020-01-01 00:00:00+02';'2020-01-01'",
              "TIMESTAMP '2020-01-01';DATE '2020-01-01';'infinity'"));

  /** Where a filter may and may not move down to the scan. */
  private static final List<String> SHAPES =
      List.of(
          "SELECT a.* FROM t a WHERE %1$s AND %2$s",
          "SELECT count(*) FROM t a WHERE %1$s",
          "SELECT id FROM t a WHERE %1$s OR %2$s",
          "SELECT id FROM t a WHERE NOT (%1$s)",
          "SELECT b.id, a.id FROM t b LEFT JOIN t a ON a.id = b.id + 1 WHERE %1$s",
          "SELECT b.id, a.id FROM t a LEFT JOIN t b ON a.id = b.id AND %1$s WHERE %2$s",
          "SELECT b.id, a.id FROM t a FULL JOIN t b ON a.i = b.id AND %1$s",
          "SELECT b.id, a.id FROM t a JOIN t b ON a.d = b.f AND a.s = b.s WHERE %1$s",
          "SELECT b.id, a.id FROM t b ASOF JOIN t a ON b.id > a.id WHERE %1$s",
          "SELECT id, r FROM (SELECT *, row_number() OVER (ORDER BY id) r FROM t) a WHERE %1$s",
          "SELECT id FROM (FROM t ORDER BY id LIMIT 20) a WHERE %1$s",
          "SELECT id FROM t WHERE i NOT IN (SELECT i FROM t a WHERE %1$s)",
          "WITH c AS (FROM t) SELECT id FROM c a WHERE %1$s UNION ALL SELECT i FROM c a WHERE %2$s",
          "SELECT id, nullif((SELECT max(id) FROM t a WHERE %1$s), id) FROM t a WHERE %2$s");

  private static final String ROWS =
      COLUMNS.stream()
          .map(PushdownTest::cells)
          .collect(Collectors.joining(", ", "SELECT range AS id, ", " FROM range(60)"));

  private static final Result TABLE = CATALOG.start(ROWS);
  private static final VectorSchemaRoot CELLS = Objects.requireNonNull(TABLE.next());

  @BeforeAll
  static void addTable() {
    CATALOG.add("t", CELLS.getSchema(), 60, PushdownTest::rowsSatisfying);
    CATALOG.add("whole", CELLS.getSchema(), 60, ignored -> rowsSatisfying(List.of()));
  }

  @AfterAll
  static void close() {
    TABLE.close();
    CATALOG.close();
  }

  @BeforeEach
  void forgetScans() {
    CATALOG.scans.clear();
  }

  @Test
  void pushingDownChangesNoResult() {
    Random random = new Random(6);
    for (int i = 0; i < 150; i++) {
      String sql = pick(random, SHAPES).formatted(predicate(random), predicate(random));
      // The hash needs every column.
      String unpushed = "WITH t AS (FROM whole WHERE hash(whole) <> 0) FROM (" + sql + ")";

      assertThat(CATALOG.rows(sql))
          .as(sql)
          .containsExactlyInAnyOrderElementsOf(CATALOG.rows(unpushed));
    }
    assertThat(
            CATALOG.scans.stream()
                .filter(scan -> scan.table().equals("t") && !scan.conditions().isEmpty()))
        .hasSizeGreaterThan(40);
  }

  @Test
  void onlyTheColumnsInUseAreRead() {
    CATALOG.rows("WITH c AS (SELECT * FROM t) SELECT s, max(d) FROM c GROUP BY s");
    CATALOG.rows("SELECT count(*) FROM t");

    assertThat(CATALOG.scans)
        .extracting(Scanned::columns)
        .containsExactly(List.of("d", "s"), List.of());
  }

  @Test
  void simpleComparisonsReachTheScan() {
    CATALOG.rows(
        """
        SELECT id FROM (FROM t WHERE i BETWEEN $1 AND 2 + 1)
        WHERE s IN $2 AND d IS NULL AND m <> 1 AND NOT o AND n < $3 AND 5 < b AND f > $4""",
        "[1, [\"a\", \"z\"], \"1970-01-01T00:00:01Z\", 0.5]");

    assertThat(CATALOG.scans.get(0).conditions())
        .containsExactlyInAnyOrder(
            condition("i", AT_LEAST, 1L),
            condition("i", AT_MOST, 3L),
            condition("s", IN, "a", "z"),
            condition("d", IS_NULL),
            condition("m", NOT_EQUAL, new BigDecimal("1.00")),
            condition("o", IN, false),
            condition("n", LESS, 1_000_000_000L),
            condition("b", GREATER, 5L),
            condition("f", GREATER, 0.5));
  }

  @Test
  void aConditionReachesBothSidesOfAJoin() {
    CATALOG.rows("SELECT count(*) FROM t a JOIN t b USING (s) WHERE a.s = 'a'");

    assertThat(CATALOG.scans)
        .hasSize(2)
        .allSatisfy(scan -> assertThat(scan.conditions()).contains(condition("s", IN, "a")));
  }

  @Test
  void aComparisonAtAnotherPrecisionIsWidened() {
    CATALOG.rows("FROM t WHERE f > 0.1e0 AND i < 2.5e0");

    assertThat(CATALOG.scans.get(0).conditions())
        .containsExactlyInAnyOrder(
            condition("f", AT_LEAST, (double) Math.nextDown(0.1f)), condition("i", AT_MOST, 3L));
  }

  private static Condition condition(String column, Operator operator, Object... values) {
    return new Condition(column, operator, List.of(values));
  }

  private static String cells(Column column) {
    List<String> values = List.of((column.values() + ";NULL").split(";"));
    return "[%s][1 + (hash(range, '%s') %% %d)::INT] AS %2$s"
        .formatted(
            values.stream()
                .map(value -> "CAST(" + value + " AS " + column.type() + ")")
                .collect(Collectors.joining(", ")),
            column.name(),
            values.size());
  }

  private static String predicate(Random random) {
    Column column = pick(random, COLUMNS);
    String name = "a." + column.name();
    String one = pick(random, column.constants());
    String other = pick(random, List.of(column.values().split(";")));
    return switch (random.nextInt(9)) {
      case 0 -> name + pick(random, List.of(" IS NULL", " IS NOT NULL"));
      case 1 -> "%s %s (%s, %s)".formatted(name, pick(random, List.of("IN", "NOT IN")), one, other);
      case 2 -> "%s BETWEEN %s AND %s".formatted(name, other, one);
      case 3 -> "(%s = %s OR %1$s = %s)".formatted(name, one, other);
      case 4 -> name + pick(random, List.of(" IS DISTINCT FROM ", " IS NOT DISTINCT FROM ")) + one;
      default -> name + pick(random, List.of(" = ", " <> ", " < ", " <= ", " > ", " >= ")) + one;
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A source that drops every row that it may. */
  private static synchronized Rows rowsSatisfying(List<Condition> conditions) {
    try (RowBuffer kept = new RowBuffer(CELLS.getSchema(), CATALOG.allocator)) {
      for (int row = 0; row < CELLS.getRowCount(); row++) {
        if (satisfies(row, conditions)) {
          kept.append(CELLS, row, 1);
        }
      }
      return Streams.of(kept.finish());
    }
  }

  private static boolean satisfies(int row, List<Condition> conditions) {
    return conditions.stream()
        .allMatch(each -> satisfies(CELLS.getVector(each.column()), row, each));
  }

  private static boolean satisfies(FieldVector column, int row, Condition condition) {
    if (column.isNull(row)) {
      return condition.operator() == IS_NULL;
    }
    Object cell = column instanceof TimeStampVector times ? times.get(row) : column.getObject(row);
    boolean unsigned = column.getName().equals("u");
    int[] orders =
        condition.values().stream().mapToInt(value -> compare(cell, value, unsigned)).toArray();
    return switch (condition.operator()) {
      case IN -> Arrays.stream(orders).anyMatch(order -> order == 0);
      case NOT_EQUAL -> orders[0] != 0;
      case LESS -> orders[0] < 0;
      case AT_MOST -> orders[0] <= 0;
      case GREATER -> orders[0] > 0;
      case AT_LEAST -> orders[0] >= 0;
      case IS_NULL -> false;
      case IS_NOT_NULL -> true;
    };
  }

  private static int compare(Object cell, Object value, boolean unsigned) {
    if (value instanceof Long whole) {
      long number = ((Number) cell).longValue();
      return unsigned && number < 0 ? 1 : Long.compare(number, whole);
    } else if (value instanceof Double real) {
      return Double.compare(((Number) cell).doubleValue() + 0.0, real + 0.0);
    } else if (value instanceof BigDecimal decimal) {
      return ((BigDecimal) cell).compareTo(decimal);
    } else if (value instanceof Boolean flag) {
      return Boolean.compare((Boolean) cell, flag);
    }
    return Arrays.compareUnsigned(
        cell.toString().getBytes(UTF_8), value.toString().getBytes(UTF_8));
  }
}
