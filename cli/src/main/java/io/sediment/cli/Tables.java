package io.sediment.cli;

import com.google.gson.JsonObject;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Lays rows out as aligned text or as CSV. */
final class Tables {
  private static final Pattern FORMULA = Pattern.compile("\\s*[=+@-]");

  private Tables() {}

  static List<String> aligned(List<Column> columns, List<JsonObject> rows) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(columns.stream().map(Column::heading).toList());
    rows.forEach(row -> lines.add(columns.stream().map(column -> column.cell(row)).toList()));
    int[] widths = new int[columns.size()];
    for (List<String> cells : lines) {
      Arrays.setAll(widths, i -> Math.max(widths[i], Text.width(cells.get(i))));
    }
    return lines.stream().map(cells -> align(columns, widths, cells)).toList();
  }

  private static String align(List<Column> columns, int[] widths, List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(widths[i] - Text.width(cell));
      line.append(columns.get(i).numeric() ? padding + cell : cell + padding).append("  ");
    }
    return line.toString().stripTrailing();
  }

  static String csv(List<Column> columns, List<JsonObject> rows) {
    StringWriter text = new StringWriter();
    try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
      csv.writeRecord(columns.stream().map(Column::key).toList());
      for (JsonObject row : rows) {
        csv.writeRecord(
            columns.stream().map(column -> inert(Json.text(row, column.key()))).toList());
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return text.toString();
  }

  /** A spreadsheet takes a cell that begins with an apostrophe as text, never as a formula. */
  private static String inert(String value) {
    String cell = Text.printable(value);
    return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }
}
