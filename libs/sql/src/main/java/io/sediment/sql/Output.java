package io.sediment.sql;

import static java.util.stream.Collectors.joining;

import io.sediment.sql.Session.Column;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;

/** Gives a result's columns the names, types and batches that a client can use. */
final class Output {
  /** Types that Arrow has no plain form of. A sum of integers is a HUGEINT. */
  private static final Map<String, String> CASTS =
      Map.of(
          "HUGEINT", "BIGINT",
          "UHUGEINT", "UBIGINT",
          "BIGNUM", "VARCHAR",
          "BIT", "VARCHAR",
          "GEOMETRY", "VARCHAR",
          "TIME WITH TIME ZONE", "VARCHAR",
          "TYPE", "VARCHAR",
          "VARIANT", "JSON");

  /** A quoted name or value, a field's name, or else a type. */
  private static final Pattern TOKENS =
      Pattern.compile("\"[^\"]*\"|'[^']*'|TIME WITH TIME ZONE|\\w+ ?");

  private static final Pattern VARIABLE_SIZE = Pattern.compile("VARCHAR|JSON|BLOB|MAP|]");
  private static final int BATCH_BYTES = 4 << 20;
  private static final int MAX_FIXED_ROWS = 65_536;
  private static final int MAX_VARIABLE_ROWS = 8_192;

  private final String query;
  private final List<Column> columns;

  Output(Session session, String query) {
    this.query = query;
    this.columns = session.describe(query);
  }

  String sql() {
    if (columns.stream().allMatch(column -> plain(column.type()).equals(column.type()))) {
      return query;
    }
    return IntStream.range(0, columns.size())
        .mapToObj(this::cast)
        .collect(joining(", ", "SELECT ", " FROM (" + query + ")"));
  }

  /** DuckDB cuts batches by their rows alone, so the sources' rows are the guide to their size. */
  int batchRows(long sourceRowBytes) {
    if (columns.stream().noneMatch(column -> VARIABLE_SIZE.matcher(column.type()).find())) {
      return Math.min(MAX_FIXED_ROWS, Math.max(1, BATCH_BYTES / Long.BYTES / columns.size()));
    }
    return (int) Math.min(MAX_VARIABLE_ROWS, Math.max(1, BATCH_BYTES / (1 + sourceRowBytes)));
  }

  Schema schema(Schema exported) {
    List<String> names = columns.stream().map(Column::name).map(Query::withoutStandIns).toList();
    return new Schema(Names.forResult(exported.getFields(), names));
  }

  private String cast(int position) {
    String type = columns.get(position).type();
    return "#" + (position + 1) + (plain(type).equals(type) ? "" : "::" + plain(type));
  }

  private static String plain(String type) {
    return TOKENS.matcher(type).replaceAll(token -> CASTS.getOrDefault(token.group(), "$0"));
  }
}
