package io.sediment.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.sediment.formats.duckdb.Database;
import io.sediment.rows.DataException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file is written, as DuckDB's sniffer finds out.
 *
 * @param dateFormat as for {@code strptime}
 * @param types DuckDB's, by position: {@code DATE} or {@code VARCHAR}. Its others would round, or
 *     read codes such as -007 and 0x1F as numbers.
 */
record CsvDialect(char separator, @Nullable String dateFormat, List<Object> types) {
  static final CharMatcher SEPARATORS = CharMatcher.anyOf(",;\t|");

  /** The sniffer holds 2,048 rows in memory, however long they are. */
  private static final int SAMPLE_CHARACTERS = 4 << 20;

  private static final CharMatcher LINE_ENDS = CharMatcher.anyOf("\r\n");
  private static final Map<String, String> SETTINGS =
      Map.of("threads", "1", "memory_limit", ParquetInput.MEMORY_LIMIT);

  /**
   * Faults are left to {@link CsvRecords}. Unless it ignores them, the sniffer avoids one by
   * choosing another separator, or by dropping the rows above it.
   */
  private static final String SNIFF =
      """
      SELECT Delimiter, DateFormat, list_transform(Columns, lambda c: c.type)
      FROM sniff_csv($file, sample_size = -1, header = true, skip = 0, quote = '"', escape = '"',
        comment = '', auto_type_candidates = ['DATE'], ignore_errors = true, strict_mode = false,
        max_line_size = 16000000, buffer_size = 16000000)
      """;

  /** Takes the text from the header on. */
  static CsvDialect sniff(Reader text) throws IOException {
    try (Spool sample = Spool.create()) {
      Files.write(sample.path(), sampleOf(text).getBytes(UTF_8));
      return sniff(sample.path());
    }
  }

  /** Null unless the column holds dates with whole years. */
  @Nullable String dateFormatAt(int position) {
    boolean dates = position < types.size() && types.get(position).equals("DATE");
    return dates && dateFormat != null && dateFormat.contains("%Y") ? dateFormat : null;
  }

  private static CsvDialect sniff(Path file) {
    try (Database database = Database.open(SETTINGS, file);
        PreparedStatement sniff =
            database
                .connection()
                .prepareStatement(SNIFF.replace("$file", Database.literal(file.toString())));
        ResultSet found = sniff.executeQuery()) {
      found.next();
      return new CsvDialect(
          found.getString(1).charAt(0),
          found.getString(2),
          List.of((Object[]) found.getArray(3).getArray()));
    } catch (SQLException failure) {
      // The driver does not pass on the cause.
      throw DataException.invalid(
          "The file could not be read as CSV. Check that its quotes close, and that it has at most"
              + " %,d columns.",
          ParsedRows.MAX_FIELDS);
    }
  }

  /** All of the text, or its first lines with any open quote closed. */
  private static String sampleOf(Reader text) throws IOException {
    StringWriter head = new StringWriter();
    if (IOUtils.copyLarge(text, head, 0, SAMPLE_CHARACTERS) < SAMPLE_CHARACTERS) {
      return head.toString();
    }
    String lines = LINE_ENDS.negate().trimTrailingFrom(head.getBuffer());
    return lines + "\"".repeat(CharMatcher.is('"').countIn(lines) % 2);
  }
}
