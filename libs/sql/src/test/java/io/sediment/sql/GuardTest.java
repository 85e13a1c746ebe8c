package io.sediment.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardTest {
  private static final Catalog CATALOG = new Catalog(Catalog.ROOMY);

  @BeforeAll
  static void addTable() {
    CATALOG.add("t", 1, "SELECT 1 AS id");
  }

  @AfterAll
  static void close() {
    CATALOG.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SELECT 1; SELECT 2",
        "CREATE TABLE x AS SELECT 1",
        "DELETE FROM t",
        "WITH gone AS (DELETE FROM t RETURNING *) FROM gone",
        "WITH put AS (INSERT INTO t VALUES (1) RETURNING *) SELECT 1",
        "SET memory_limit = '1TB'",
        "PRAGMA version",
        "ATTACH ':memory:' AS other",
        "LOAD json",
        "CALL range(1)",
        "EXPLAIN ANALYZE SELECT 1"
      })
  void onlyOneSelectRuns(String sql) {
    assertThat(CATALOG.refusal(sql)).contains("must be one SELECT");
  }

  @Test
  void noFileIsReadOrWritten(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("own.csv"), "a\n1\n");

    assertThat(CATALOG.refusal("FROM '" + file + "'")).contains("no table");
    assertThat(CATALOG.refusal("DESCRIBE '" + file + "'")).contains("no table");
    assertThat(CATALOG.refusal("FROM read_csv('" + file + "')")).contains("no table function");
    assertThat(CATALOG.refusal("FROM glob('" + folder + "/*')")).contains("no table function");
    assertThat(CATALOG.refusal("COPY t TO '" + file + "'")).contains("must be one SELECT");
    assertThat(file).hasContent("a\n1\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM arrow_scan(NULL, NULL, NULL)",
        "FROM query('SELECT 1')",
        "FROM query_table('pg_settings')",
        "FROM duckdb_settings()",
        "FROM system.main.range(1)",
        "FROM sediment_estimate(1)",
        "FROM pg_settings",
        "FROM information_schema.tables",
        "FROM t, sediment_source_0_rows",
        "SELECT (SELECT count(*) FROM duckdb_views())",
        "FROM range((SELECT count(*) FROM duckdb_views))",
        "FROM t ORDER BY (FROM pg_settings) LIMIT 1",
        "WITH pg_settings AS (FROM pg_settings) FROM pg_settings",
        "WITH RECURSIVE pg_settings AS (FROM pg_settings) FROM pg_settings",
        "WITH RECURSIVE pg_settings AS (FROM pg_settings UNION FROM pg_settings) FROM pg_settings",
        "WITH a AS (FROM pg_settings), pg_settings AS (SELECT 1) FROM a",
        "FROM (WITH pg_settings AS (SELECT 1) SELECT 1), pg_settings",
        "WITH pg_settings AS (SELECT 1) FROM pg_catalog.pg_settings"
      })
  void duckDbsOwnCatalogIsOutOfReach(String sql) {
    assertThat(CATALOG.refusal(sql)).startsWith("There is no table");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT current_setting('home_directory')",
        "SELECT ('threads').CURRENT_SETTING()",
        "SELECT system.main.current_setting('threads')",
        "SELECT list_transform(['threads'], lambda x: current_setting(x))",
        "FROM frame(current_setting('threads'))",
        "FROM t AT (VERSION => current_setting('threads'))",
        "SELECT json_serialize_plan('FROM duckdb_settings()')",
        "SELECT pg_get_viewdef(1)",
        "SELECT current_query()",
        "SELECT sleep_ms(1)"
      })
  void functionsOfTheDatabasesStateAreRefused(String sql) {
    assertThat(CATALOG.refusal(sql)).contains("is not allowed");
  }

  @Test
  void thereIsNoListingAndNoEnvironment() {
    assertThat(CATALOG.refusal("SHOW TABLES")).contains("cannot list");
    assertThat(CATALOG.refusal("SHOW ALL TABLES")).contains("cannot list");
    assertThat(CATALOG.refusal("SELECT getenv('NO_SUCH_VARIABLE')")).contains("does not exist");
  }

  @Test
  void aHugeQueryIsRefusedAndTheProcessLives() {
    int deepest = 25_000;
    assertThat(CATALOG.refusal("FROM " + "(FROM ".repeat(deepest) + "t" + ")".repeat(deepest)))
        .containsAnyOf("nests too deeply", "depth");
    assertThat(CATALOG.refusal("FROM t" + ",t".repeat(deepest)))
        .containsAnyOf("nests too deeply", "depth");
    assertThat(
            CATALOG.refusal(
                "WITH a AS (FROM t)"
                    + IntStream.range(0, 1200)
                        .mapToObj(
                            i ->
                                ", a%d AS (FROM a%s WHERE id > %1$d)"
                                    .formatted(i, i == 0 ? "" : i - 1))
                        .collect(joining())
                    + " FROM a1199"))
        .contains("depth");
    assertThat(CATALOG.refusal("SELECT " + "1+".repeat(900) + "1")).contains("nests too deeply");
    assertThat(CATALOG.refusal("SELECT '" + "a".repeat(1 << 20) + "'")).contains("too long");
    assertThat(CATALOG.refusal("FROM t" + " UNION FROM t".repeat(256))).contains("256 times");
  }
}
