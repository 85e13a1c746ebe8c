package io.sediment.formats;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.sediment.formats.values.Json;
import io.sediment.rows.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file from its header on, but for the empty ones. */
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

  private final Path file;
  private final Collector collector;
  private final CsvReader<Line> reader;
  private final Iterator<Line> lines;

  CsvRecords(Path file, CsvLayout layout) throws IOException {
    this.file = file;
    Reader text = TextFile.open(file);
    IOUtils.skipFully(text, layout.offset());
    collector = new Collector(layout);
    reader =
        CsvReader.builder()
            .fieldSeparator(layout.separator())
            .trimWhitespacesAroundQuotes(layout.padded())
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(Json.MAX_ROW_CHARACTERS)
            .build(collector, text);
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
      if (failure.getCause() instanceof CharacterCodingException) {
        throw TextFile.undecodable(file);
      }
      throw failure;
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

  private static final class Collector extends AbstractBaseCsvCallbackHandler<Line> {
    private final CsvLayout layout;
    private List<String> cells = new ArrayList<>();
    private BitSet quoted = new BitSet();
    private long characters;

    Collector(CsvLayout layout) {
      this.layout = layout;
    }

    long line() {
      return layout.linesAbove() + getStartingLineNumber();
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
      cells.add(Formulas.unguard(layout.padded() && !inQuotes ? cell.strip() : cell));
      quoted.set(position, inQuotes);
    }

    @Override
    protected Line buildRecord() {
      return new Line(line(), cells, quoted, characters);
    }
  }
}
