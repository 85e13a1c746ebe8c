package io.sediment.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.sediment.formats.values.ValueWriter;
import io.sediment.rows.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes CSV with a header. A null is an empty cell, and an empty text is a pair of quotes. */
final class CsvOutput {
  /** Quotes whatever a reader that guesses could split, trim or take for a row of data. */
  private static final QuoteStrategy QUOTING =
      new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int column) {
          return true;
        }

        @Override
        public boolean quoteValue(int line, int column, String value) {
          return CsvDialect.SEPARATORS.matchesAnyOf(value)
              || CharMatcher.whitespace().matches(value.charAt(0))
              || CharMatcher.whitespace().matches(value.charAt(value.length() - 1))
              || value.isBlank()
              || (line == 1 && !Character.isLetter(value.charAt(0)));
        }
      };

  private CsvOutput() {}

  static void write(Rows rows, OutputStream out) throws IOException {
    List<Field> fields = rows.schema().getFields();
    int marked = markedColumn(fields);
    try (CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QUOTING)
            .build(CloseShieldOutputStream.wrap(out), UTF_8)) {
      csv.writeRecord(fields.stream().map(Field::getName).map(Formulas::guard).toList());
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        write(batch, marked, csv);
      }
    }
  }

  private static void write(VectorSchemaRoot batch, int marked, CsvWriter csv) {
    List<FieldVector> vectors = batch.getFieldVectors();
    List<IntFunction<String>> printers = vectors.stream().map(ValueWriter::text).toList();
    @Nullable String[] cells = new String[vectors.size()];
    for (int row = 0; row < batch.getRowCount() && cells.length > 0; row++) {
      for (int i = 0; i < cells.length; i++) {
        cells[i] = vectors.get(i).isNull(row) ? null : Formulas.guard(printers.get(i).apply(row));
      }
      if (Arrays.stream(cells).allMatch(Objects::isNull)) {
        cells[marked] = "";
      }
      csv.writeRecord(cells);
    }
  }

  /**
   * Readers skip an empty line, so a row of nulls gets a pair of quotes: if possible, in a column
   * where they still mean null.
   */
  private static int markedColumn(List<Field> fields) {
    return IntStream.range(0, fields.size())
        .filter(i -> !CsvColumn.canBeEmpty(fields.get(i).getType()))
        .findFirst()
        .orElse(0);
  }
}
