package io.sediment.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Hides the functions that make a large value out of a number behind macros that check the number.
 * DuckDB counts no single value against its memory limit, and cannot be interrupted while it makes
 * one, so {@code unnest(range(1000000000))} would take the machine's memory.
 */
final class Bounds {
  private static final String CHECKS =
      """
      CREATE MACRO sediment_items(items, value) AS CASE WHEN items > 1000000
        THEN error('A function may make a list of 1,000,000 items. For more, use FROM range(n).')
        ELSE value END;
      CREATE MACRO sediment_bytes(bytes, value) AS CASE WHEN bytes > 100000000
        THEN error('A function may repeat or pad a value to 100 MB. Make a shorter one.')
        ELSE value END;
      CREATE MACRO repeat
        (text VARCHAR, n BIGINT) AS system.repeat(
          text, sediment_bytes(strlen(text) * n::DOUBLE, n)),
        (bytes BLOB, n BIGINT) AS system.repeat(
          bytes, sediment_bytes(octet_length(bytes) * n::DOUBLE, n)),
        (list, n) AS system.repeat(list, sediment_items(len(list) * n::DOUBLE, n));
      """;

  private static final String SERIES =
      """
      CREATE MACRO %1$s
        (stop) AS system.%1$s(sediment_items(stop::DOUBLE, stop)),
        (start, stop) AS system.%1$s(start, sediment_items(stop::DOUBLE - start::DOUBLE, stop)),
        (start, stop, step BIGINT) AS system.%1$s(
          start, sediment_items((stop::DOUBLE - start::DOUBLE) / nullif(step, 0), stop), step),
        (start, stop, step) AS system.%1$s(start, stop, sediment_items(
          (epoch(stop::TIMESTAMPTZ) - epoch(start::TIMESTAMPTZ)) / nullif(epoch(step::INTERVAL), 0),
          step::INTERVAL))
      """;

  private static final String RESIZING =
      """
      CREATE MACRO %1$s
        (list, n) AS system.%1$s(list, sediment_items(n, n)),
        (list, n, filler) AS system.%1$s(list, sediment_items(n, n), filler)
      """;

  private static final String PADDING =
      "CREATE MACRO %1$s(text, n, filler) AS system.%1$s(text, sediment_bytes(n, n)::INT, filler)";

  private Bounds() {}

  static void install(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql :
          List.of(
              CHECKS,
              SERIES.formatted("range"),
              SERIES.formatted("generate_series"),
              RESIZING.formatted("list_resize"),
              RESIZING.formatted("array_resize"),
              PADDING.formatted("lpad"),
              PADDING.formatted("rpad"))) {
        statement.execute(sql);
      }
    }
  }
}
