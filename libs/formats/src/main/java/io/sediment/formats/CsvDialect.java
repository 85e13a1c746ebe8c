package io.sediment.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.sediment.formats.duckdb.Database;
import io.sediment.rows.DataException;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file is written, as DuckDB's sniffer finds from all of its lines.
 *
 * @param dateFormat as for {@code strptime}
 * @param types DuckDB's, by position: {@code DATE} or {@code VARCHAR}. Its others would round, or
 *     read codes such as -007 and 0x1F as numbers.
 */
record CsvDialect(char separator, @Nullable String dateFormat, List<Object> types) {
  static final CharMatcher SEPARATORS = CharMatcher.anyOf(",;\t|");

  private static final int MAX_ROW_BYTES = 70_000_000;
  private static final Map<String, String> SETTINGS =
      Map.of("threads", "1", "memory_limit", ParquetInput.MEMORY_LIMIT);

  /** Takes the text from the header on. */
  static CsvDialect sniff(Reader text) throws IOException {
    try (Spool copy = Spool.create()) {
      try (Writer out = Files.newBufferedWriter(copy.path(), UTF_8)) {
        text.transferTo(out);
      }
      return sniff(copy.path());
    }
  }

  /** Null unless the column holds dates with whole years. */
  @Nullable String dateFormatAt(int position) {
    boolean dates = position < types.size() && types.get(position).equals("DATE");
    return dates && dateFormat != null && dateFormat.contains("%Y") ? dateFormat : null;
  }

  private static CsvDialect sniff(Path file) {
    try (Database database = Database.open(SETTINGS, file);
        PreparedStatement sniff = database.connection().prepareStatement(sniffing(file));
        ResultSet found = sniff.executeQuery()) {
      found.next();
      return new CsvDialect(
          found.getString(1).charAt(0),
          found.getString(2),
          List.of((Object[]) found.getArray(3).getArray()));
    } catch (SQLException failure) {
      // The driver does not pass on the cause.
      throw DataException.invalid(
          "The file could not be read as CSV. Check that its quotes close, that it has at most %,d"
              + " columns, and that no row has more than %,d bytes.",
          ParsedRows.MAX_FIELDS, MAX_ROW_BYTES);
    }
  }

  /**
   * Faults are left to {@link CsvRecords}. Unless it ignores them, the sniffer avoids one by
   * choosing another separator, or by dropping the rows above it.
   */
  private static String sniffing(Path file) {
    return """
      SELECT Delimiter, DateFormat, list_transform(Columns, lambda c: c.type)
      FROM sniff_csv(%1$s, sample_size = -1, header = true, skip = 0, quote = '"', escape = '"',
        comment = '', auto_type_candidates = ['DATE'], ignore_errors = true, strict_mode = false,
        max_line_size = %2$d, buffer_size = %2$d)
      """
        .formatted(Database.literal(file.toString()), MAX_ROW_BYTES);
  }
}
