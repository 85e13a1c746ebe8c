package io.sediment.formats;

import com.google.common.base.CharMatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * The lines of one cell above a CSV file's header. DuckDB's own search for them misses those that a
 * spreadsheet pads with separators, and takes in rows that merely precede a longer one.
 *
 * @param lines all that are above the header, empty ones too
 * @param filled those that have text
 * @param header the line below them
 */
record CsvTitle(int lines, int filled, String header) {
  static final CharMatcher FILLER = CsvDialect.SEPARATORS.or(CharMatcher.whitespace());

  private static final int HEAD_CHARACTERS = 64 << 10;
  private static final int MAX_FILLED = 19;
  private static final String CELL = "(?:(?:\"[^\"]*+\")++|[^\",;\t|]*+)";
  private static final Pattern ONE_CELL = Pattern.compile(CELL + "[,;|\\s]*+|[^\";]*+;;++");
  private static final Pattern SEVERAL_CELLS = Pattern.compile(CELL + "[,;\t|]");

  /**
   * @param isColumn whether a text names a column of the table, and so is no title
   */
  static CsvTitle of(Path file, Predicate<String> isColumn) throws IOException {
    List<String> head = headOf(file);
    List<String> filled = head.stream().filter(line -> !FILLER.matchesAllOf(line)).toList();
    if (filled.isEmpty()) {
      throw Spool.empty();
    }
    int titles =
        (int)
            filled.stream()
                .limit(MAX_FILLED)
                .takeWhile(ONE_CELL.asMatchPredicate())
                .takeWhile(line -> !isColumn.test(FILLER.or(CharMatcher.is('"')).trimFrom(line)))
                .count();
    // With no table below them, they are the rows of a file with one column.
    if (filled.stream().skip(titles).limit(2).filter(CsvTitle::hasSeveralCells).count() < 2) {
      titles = 0;
    }
    return new CsvTitle(head.indexOf(filled.get(titles)), titles, filled.get(titles));
  }

  /** Opens the file at its header. */
  Reader below(Path file) throws IOException {
    BufferedReader text = new BufferedReader(TextFile.open(file));
    for (int line = 0; line < lines; line++) {
      text.readLine();
    }
    return text;
  }

  private static boolean hasSeveralCells(String line) {
    return SEVERAL_CELLS.matcher(line).lookingAt();
  }

  private static List<String> headOf(Path file) throws IOException {
    try (Reader text = TextFile.open(file)) {
      char[] head = new char[HEAD_CHARACTERS];
      return new String(head, 0, IOUtils.read(text, head)).lines().toList();
    }
  }
}
