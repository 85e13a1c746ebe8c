package io.sediment.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.sediment.formats.duckdb.Database;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * Where a CSV file's header is, and what separates its cells.
 *
 * <p>DuckDB sniffs single lines, the header in the end. Given a whole file, it takes decimal commas
 * for separators, and drops the rows above a longer one as if they were a title.
 *
 * @param offset the characters above the header
 * @param padded whether a space follows each separator
 */
record CsvLayout(int offset, int linesAbove, char separator, boolean padded) {
  static final CharMatcher SEPARATORS = CharMatcher.anyOf(",;\t|");

  private static final int HEAD_CHARACTERS = 64 << 10;
  private static final int HEAD_LINES = 20;
  private static final Pattern QUOTED =
      Pattern.compile("(?<![^,;\t|\r\n ])\"(?:[^\"]++|\"\")*+\"?");
  private static final Pattern LINE = Pattern.compile("[^\r\n]++");
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");
  private static final CharMatcher FILLER = SEPARATORS.or(CharMatcher.whitespace());

  /**
   * @param isColumn whether a text names a column of the table, and so is no title
   */
  static CsvLayout of(Path file, Predicate<String> isColumn) throws IOException {
    String head = headOf(file);
    String masked = QUOTED.matcher(head).replaceAll(cell -> "x".repeat(cell.end() - cell.start()));
    List<MatchResult> lines =
        LINE.matcher(masked)
            .results()
            .filter(line -> !FILLER.matchesAllOf(line.group()))
            .limit(HEAD_LINES)
            .toList();
    if (lines.isEmpty()) {
      throw Spool.empty();
    }
    MatchResult first = lines.get(0);
    String name =
        CharMatcher.is('"').or(FILLER).trimFrom(head.substring(first.start(), first.end()));
    return isColumn.test(name) ? at(first, sniff(first.group()), head) : belowTitles(lines, head);
  }

  private static String headOf(Path file) throws IOException {
    try (Reader text = TextFile.open(file)) {
      char[] head = new char[HEAD_CHARACTERS];
      return new String(head, 0, IOUtils.read(text, head));
    } catch (CharacterCodingException notText) {
      throw TextFile.undecodable(file);
    }
  }

  /**
   * The first line with several cells. The lines above it are titles only if it heads a table of at
   * least as many lines; otherwise they are the rows of a file with one column.
   */
  private static CsvLayout belowTitles(List<MatchResult> lines, String head) throws IOException {
    MatchResult first = lines.get(0);
    for (int titles = 0; titles < lines.size(); titles++) {
      MatchResult line = lines.get(titles);
      String cells = FILLER.trimTrailingFrom(line.group());
      if (SEPARATORS.matchesAnyOf(cells)) {
        char separator = sniff(line.group());
        long rows = lines.stream().skip(titles + 1L).filter(row -> has(row, separator)).count();
        if (cells.indexOf(separator) >= 0) {
          return rows >= titles || has(first, separator)
              ? at(line, separator, head)
              : at(first, sniff(first.group()), head);
        }
      }
    }
    return at(first, sniff(first.group()), head);
  }

  private static CsvLayout at(MatchResult header, char separator, String head) {
    return new CsvLayout(
        header.start(),
        (int) LINE_END.matcher(head).region(0, header.start()).results().count(),
        separator,
        isPadded(header.group(), separator));
  }

  private static boolean has(MatchResult line, char separator) {
    return line.group().indexOf(separator) >= 0;
  }

  private static boolean isPadded(String header, char separator) {
    String names = FILLER.trimTrailingFrom(header);
    return names.indexOf(separator) >= 0
        && names.replace(separator + " ", "").indexOf(separator) < 0;
  }

  private static char sniff(String line) throws IOException {
    try (Spool sample = Spool.create();
        Database database = Database.open(Map.of("threads", "1"), sample.path());
        PreparedStatement sniff =
            database
                .connection()
                .prepareStatement(
                    "SELECT Delimiter FROM sniff_csv(?, quote = '', escape = '', comment = '',"
                        + " all_varchar = true, header = false)")) {
      Files.write(sample.path(), (line + "\n").getBytes(UTF_8));
      sniff.setString(1, sample.path().toString());
      try (ResultSet dialect = sniff.executeQuery()) {
        dialect.next();
        return dialect.getString(1).charAt(0);
      }
    } catch (SQLException failure) {
      throw new IllegalStateException("DuckDB could not sniff a line of CSV.", failure);
    }
  }
}
