package io.sediment.formats;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.sediment.formats.values.Json;
import io.sediment.rows.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of a CSV file below its title, but for the empty ones. FastCSV splits them, as
 * DuckDB's reader fails on a line break in a quoted name, and does not tell which line a row was
 * on.
 */
final class CsvRecords implements Closeable {
  record Line(long number, List<String> cells, BitSet quoted, long characters) {
    /** A cell's text. Null if it is empty and has no quotes. */
    @Nullable String cell(int position) {
      String cell = cells.get(position);
      return cell.isEmpty() && !quoted.get(position) ? null : cell;
    }

    private boolean isEmpty() {
      return quoted.isEmpty() && cells.stream().allMatch(String::isBlank);
    }
  }

  private final Collector collector;
  private final CsvReader<Line> reader;
  private final Iterator<Line> lines;

  CsvRecords(Path file, CsvTitle title, char separator) throws IOException {
    boolean padded = isPadded(title.header(), separator);
    collector = new Collector(title.lines(), padded);
    reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .trimWhitespacesAroundQuotes(padded)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(Json.MAX_ROW_CHARACTERS)
            .build(collector, title.below(file));
    lines = reader.iterator();
  }

  /** Null after the last. */
  @Nullable Line next() throws IOException {
    try {
      while (lines.hasNext()) {
        Line line = lines.next();
        if (!line.isEmpty()) {
          return line;
        }
      }
      return null;
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    } catch (CsvParseException malformed) {
      if (malformed.getCause() instanceof DataException refusal) {
        throw refusal;
      }
      throw DataException.invalid(
          "Line %d has a quote that does not close at the end of its cell, or a cell of more than"
              + " %,d characters. Put such a cell in quotes, and double the quotes within it.",
          collector.line(), Json.MAX_ROW_CHARACTERS);
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /** Whether a space follows each separator. */
  private static boolean isPadded(String header, char separator) {
    String names = CsvTitle.FILLER.trimTrailingFrom(header);
    return names.indexOf(separator) >= 0
        && names.replace(separator + " ", "").indexOf(separator) < 0;
  }

  private static final class Collector extends AbstractBaseCsvCallbackHandler<Line> {
    private final int linesAbove;
    private final boolean padded;
    private List<String> cells = new ArrayList<>();
    private BitSet quoted = new BitSet();
    private long characters;

    Collector(int linesAbove, boolean padded) {
      this.linesAbove = linesAbove;
      this.padded = padded;
    }

    long line() {
      return linesAbove + getStartingLineNumber();
    }

    @Override
    protected void handleBegin(long line) {
      cells = new ArrayList<>(cells.size());
      quoted = new BitSet();
      characters = 0;
    }

    @Override
    protected void handleField(int position, char[] text, int start, int length, boolean inQuotes) {
      characters += length + 1;
      if (position >= ParsedRows.MAX_FIELDS) {
        throw ParsedRows.tooManyFields();
      } else if (characters > Json.MAX_ROW_CHARACTERS) {
        throw ParsedRows.tooLong(line());
      }
      String cell = new String(text, start, length);
      cells.add(Formulas.unguard(padded && !inQuotes ? cell.strip() : cell));
      quoted.set(position, inQuotes);
    }

    @Override
    protected Line buildRecord() {
      return new Line(line(), cells, quoted, characters);
    }
  }
}
