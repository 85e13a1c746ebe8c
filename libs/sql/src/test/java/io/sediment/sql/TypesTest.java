package io.sediment.sql;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.rows.Streams;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What comes out of DuckDB. The end-to-end tests put every Arrow type in. */
class TypesTest {
  private static final Catalog CATALOG = new Catalog(Catalog.ROOMY);

  @AfterAll
  static void close() {
    CATALOG.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sum(2)                             | Int(64, true)                      | 2
          [sum(2)]                           | List<Int(64, true)>                | [2]
          {'HUGEINT': sum(2), 'a BIT': 1}    | Struct<HUGEINT: Int(64, true), a BIT: Int(32, true)> | {"HUGEINT":2,"a BIT":1}
          sum(2)::DECIMAL(38, 0)             | Decimal(38, 0, 128)                | 2
          'BIT'::ENUM('BIT', 'b')            | Utf8                               | BIT
          '101'::BIT                         | Utf8                               | 101
          12::BIGNUM                         | Utf8                               | 12
          [1]::VARIANT                       | Utf8                               | [1]
          '12:00:00+01'::TIMETZ              | Utf8                               | 12:00:00+01
          NULL                               | Null                               | null
          """)
  void aResultHasPlainTypes(String expression, String type, String value) {
    String sql = "SELECT " + expression + " AS x";

    assertThat(CATALOG.schema(sql).findField("x").toString().replaceAll("<(l|item)?: ", "<"))
        .isEqualTo("x: " + type);
    assertThat(CATALOG.rows(sql)).containsExactly(value);
  }

  @Test
  void aSumBeyondALongIsRefusedWithTheRemedy() {
    assertThat(CATALOG.refusal("SELECT sum(9223372036854775807) FROM range(2)"))
        .contains("DECIMAL(38, 0)");
  }

  @Test
  void columnsThatDifferOnlyInCaseAreNumbered() {
    CATALOG.add("cased", () -> positions("x", "X", "x_1", "", "a\"b"));

    assertThat(CATALOG.schema("FROM cased").getFields())
        .extracting(Field::getName)
        .containsExactly("x_2", "X_3", "x_1", "_1", "a\"b");
    assertThat(CATALOG.rows("SELECT X_3, \"a\"\"b\" FROM cased")).containsExactly("1,4");
    assertThat(CATALOG.refusal("SELECT \"X\" FROM cased")).contains("X_3");
  }

  @Test
  void wideRowsComeInSmallBatches() {
    String images = "SELECT repeat(range::VARCHAR, 100000)::BLOB AS image FROM range(100, 160)";
    CATALOG.add(
        "images",
        CATALOG.schema(images),
        60,
        conditions -> Streams.rebatch(CATALOG.start(images), 4 << 20, CATALOG.allocator));

    try (Result result = CATALOG.start("FROM images")) {
      assertThat(requireNonNull(result.next()).getRowCount()).isLessThan(20);
    }
  }

  /** One row, in which each column holds its position. */
  private static VectorSchemaRoot positions(String... names) {
    List<FieldVector> columns =
        Stream.of(names)
            .<FieldVector>map(name -> new BigIntVector(name, CATALOG.allocator))
            .toList();
    for (int i = 0; i < names.length; i++) {
      ((BigIntVector) columns.get(i)).setSafe(0, i);
      columns.get(i).setValueCount(1);
    }
    return new VectorSchemaRoot(columns);
  }
}
