package io.sediment.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
  private static final Catalog CATALOG = new Catalog(Catalog.ROOMY);

  @BeforeAll
  static void addTables() {
    CATALOG.add("t", 3, "FROM (VALUES (1, 'a', 2), (2, 'b', 3), (3, 'a', NULL)) v(id, kind, up)");
    CATALOG.add("fleet.day one", 1, "SELECT 7 AS id");
    CATALOG.add("fleet.labels", 1, "SELECT 8 AS id");
  }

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
          SELECT 1 + 1;                                                              | 2
          SELECT count(*) FROM t                                                     | 3
          SELECT t.id FROM t WHERE id > 5                                            |
          SELECT t FROM t LIMIT 1                                                    | {"id":1,"kind":"a","up":2}
          SELECT n FROM t AS x(n) ORDER BY n DESC                                    | 3 2 1
          FROM "fleet.day one"                                                       | 7
          SELECT labels.id FROM fleet.labels                                         | 8
          SELECT a.id, b.id FROM t a JOIN t b ON a.up = b.id ORDER BY 1              | 1,2 2,3
          SELECT a.id, b.id FROM t a ASOF JOIN t b ON a.id > b.id ORDER BY 1         | 2,1 3,2
          SELECT id FROM t a WHERE EXISTS (FROM t WHERE up = a.id) ORDER BY 1        | 2 3
          SELECT nullif((SELECT max(id) FROM t), 0)                                  | 3
          SELECT ifnull(m, 0) + m FROM (SELECT (SELECT max(id) FROM t) AS m)         | 6
          SELECT sum(id) FROM t GROUP BY ROLLUP (kind) ORDER BY 1                    | 2 4 6
          SELECT id FROM t QUALIFY count(*) OVER (PARTITION BY kind) = 1             | 2
          WITH T AS (SELECT id * 2 AS id FROM t) SELECT sum(id) FROM t               | 12
          WITH a AS (FROM t), t AS (SELECT 0) SELECT count(*) FROM a                 | 3
          WITH c AS NOT MATERIALIZED (FROM t) SELECT count(*) FROM c a, c b LIMIT 1  | 9
          WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT up FROM r JOIN t ON id = n) FROM r ORDER BY n | 1 2 3 null
          WITH c AS (FROM t) FROM (WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT up FROM r, c WHERE id = n) SELECT count(*) FROM r) | 4
          PIVOT (SELECT kind, id FROM t) ON kind IN ('a', 'b') USING sum(id)         | 4,2
          SELECT column_name, column_type FROM (DESCRIBE t)                          | id,INTEGER kind,VARCHAR up,INTEGER
          SELECT max FROM (SUMMARIZE SELECT id FROM t)                               | 3
          SELECT sum(n) FROM frame('t'), range(frame.id) r(n)                        | 4
          SELECT count(*) FROM t TABLESAMPLE 2 ROWS                                  | 2
          """)
  void answers(String sql, String expected) {
    assertThat(String.join(" ", CATALOG.rows(sql))).isEqualTo(expected == null ? "" : expected);
  }

  @Test
  void parametersAreValuesAndNeverSql() {
    assertThat(CATALOG.rows("SELECT id FROM t WHERE kind = ? AND id > ?", "[\"a\", 1]"))
        .containsExactly("3");
    assertThat(
            CATALOG.rows(
                "SELECT id FROM t WHERE id IN $ids LIMIT $n", "{\"ids\": [2,3], \"n\": 1}"))
        .containsExactly("2");
    assertThat(
            CATALOG.rows(
                "SELECT 1 - $1, -$1, $2, $3, $4, $5, $6['a'''][2], $7",
                "[-2, 0.30000000000000004, 1e-300, null, true, {\"a'\": [1, 2]}, 9223372036854775807]"))
        .containsExactly("3,2,0.30000000000000004,1.0E-300,null,true,2,9223372036854775807");
    assertThat(
            CATALOG.rows("SELECT ?", "[\"'); -- \\\\' \\u00a0\\n $1 ? \\ud83e\\udd16 \\u0000.\"]"))
        .containsExactly("'); -- \\' \u00a0\n $1 ? 🤖 \0.");
  }

  @Test
  void parametersMustMatchThePlaceholders() {
    assertThat(CATALOG.refusal("SELECT ?")).contains("$1 has no value");
    assertThatThrownBy(() -> CATALOG.rows("SELECT $kind", "{\"knid\": 1}"))
        .hasMessageContaining("Did you mean 'knid'?");
    assertThatThrownBy(() -> CATALOG.rows("SELECT ?", "[1, 2]"))
        .hasMessageContaining("no parameter $2");
    assertThatThrownBy(() -> CATALOG.rows("SELECT ?", "1")).hasMessageContaining("must be a list");
  }

  @Test
  void argumentsAreAnyConstants() {
    CATALOG.rows(
        "FROM FRAME($name, $rules, \"values\" => range(0, 6, 2), fill := 1 < 2)",
        "{\"name\": \"t\", \"rules\": [\"/a/**\", \"-/b\"]}");

    Arguments given = CATALOG.lastArguments();
    assertThat(given.texts("contents")).contains(List.of("/a/**", "-/b"));
    assertThat(given.numbers("values")).contains(List.of(0L, 2L, 4L));
    assertThat(given.flag("fill")).isTrue();
    assertThatThrownBy(() -> given.number("contents"))
        .hasMessage("In frame(), 'contents' must be a whole number.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          '2026-03-01T14:00:00.000000001+02:00'                | 2026-03-01T12:00:00.000000001Z
          TIMESTAMP '2026-03-01 12:00:00'                      | 2026-03-01T12:00:00Z
          TIMESTAMPTZ '2026-03-01 12:00:00Z' - INTERVAL 1 HOUR | 2026-03-01T11:00:00Z
          DATE '2026-03-01'                                    | 2026-03-01T00:00:00Z
          """)
  void aTimeIsInUtcUnlessItHasAZone(String time, Instant expected) {
    CATALOG.rows("FROM t AT (TIMESTAMP => " + time + ")");

    assertThat(CATALOG.lastArguments().timestamp()).contains(expected);
  }

  @Test
  void aVersionReachesTheTable() {
    CATALOG.rows("FROM t old AT (VERSION => ?)", "[3]");

    assertThat(CATALOG.lastArguments().number("version")).contains(3L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT FROM FROM                       | not valid SQL at position
          SELECT knd FROM t                      | "knd" not found in FROM clause! The nearest names are "kind"
          SELECT t.knd FROM t                    | Table "t" does not have a column named "knd". The nearest names are "kind"
          SELECT x.id FROM t                     | Referenced table "x" not found
          SELECT rowid FROM t                    | "rowid" not found
          SELECT kind::INT FROM t                | Could not convert string 'a' to INT32
          SELECT summ(id) FROM t                 | Did you mean "sum"?
          FROM frame(concat('t', 1))                | no table 't1'
          FROM fram('t')                         | Did you mean 'frame'?
          FROM frame()                           | frame() needs the argument 'name'
          FROM frame('t', content => [])         | Did you mean 'contents'?
          FROM frame('t', name => 't')           | has the argument 'name' twice
          FROM frame(1, 2, 3, 4, 5)              | too many arguments
          FROM frame((SELECT 't'))               | cannot hold a subquery
          FROM frame('t') WITH ORDINALITY        | row_number()
          PIVOT t ON kind USING sum(id)          | A PIVOT must list its values
          """)
  void anErrorNamesItsCauseAndNothingInternal(String sql, String expected) {
    assertThat(CATALOG.refusal(sql))
        .contains(expected)
        .doesNotContain("sediment_", "LINE ", "Error:", "Exception", "\n");
  }

  @Test
  void theColumnsOfAResultHaveDistinctNamesInTheUsersTerms() {
    assertThat(
            CATALOG
                .schema(
                    "SELECT a.id, b.id, sum(1), (SELECT max(up) FROM t) FROM t a, t b GROUP BY ALL")
                .getFields())
        .extracting(Field::getName)
        .containsExactly("id", "id_1", "sum(1)", "(SELECT max(up) FROM t)");
  }
}
