package io.sediment.formats;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import io.sediment.formats.CsvRecords.Line;
import io.sediment.rows.DataException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The columns that a CSV file's header names, and the check that its rows have just those. */
final class CsvHeader {
  /** The table's columns, by names in any letter case and with any padding. */
  static final class Names {
    private final ImmutableListMultimap<String, Field> fields;

    Names(Schema table) {
      fields = Multimaps.index(table.getFields(), field -> fold(field.getName()));
    }

    Optional<Field> find(String name) {
      List<Field> alike = fields.get(fold(name));
      return alike.stream()
          .filter(field -> alike.size() == 1 || field.getName().equals(name))
          .findFirst();
    }

    private static String fold(String name) {
      return name.strip().toLowerCase(Locale.ROOT);
    }
  }

  /** For the row labels of pandas and R, which have no heading. */
  private static final String UNNAMED_FIRST_COLUMN = "column0";

  private final Line line;
  private final List<CsvColumn> columns = new ArrayList<>();
  private final BitSet named = new BitSet();

  CsvHeader(Line line, Names table, CsvDialect dialect) {
    this.line = line;
    // A name may hold a comma, but not if the sniffer has found nothing else to split at.
    CharMatcher foreign =
        line.cells().size() == 1 ? CsvDialect.SEPARATORS : CharMatcher.anyOf(";\t");
    Set<String> names = new HashSet<>();
    for (int position = 0; position < line.cells().size(); position++) {
      String cell = line.cells().get(position);
      if (position > 0 && cell.isBlank()) {
        continue;
      }
      String written = line.quoted().get(position) ? cell : cell.strip();
      Field known = table.find(written).orElse(null);
      String name =
          known != null ? known.getName() : cell.isBlank() ? UNNAMED_FIRST_COLUMN : written;
      if (name.indexOf('\0') >= 0) {
        throw DataException.invalid(
            "Line %d is not UTF-8 text. Check the file's format, or save it as UTF-8.",
            line.number());
      } else if (!line.quoted().get(position) && foreign.matchesAnyOf(written)) {
        throw DataException.invalid(
            "The header, on line %d, has a separator that its rows are not split at. Look for a"
                + " quote that does not close, or put names that hold a separator in quotes.",
            line.number());
      } else if (!names.add(name)) {
        throw DataException.invalid(
                "The header, on line %d, has a name twice. Give each column its own.",
                line.number())
            .quoting("It is '%s'.", name);
      }
      columns.add(new CsvColumn(position, name, known, dialect));
      named.set(position);
    }
  }

  /** Takes in a row, which must have a cell under each name and no value elsewhere. */
  void add(Line row) {
    List<String> cells = row.cells();
    if (cells.size() < named.length()) {
      throw mismatch(row, "has only %d of the %d cells".formatted(cells.size(), named.length()));
    }
    for (int i = named.nextClearBit(0); i < cells.size(); i = named.nextClearBit(i + 1)) {
      if (!cells.get(i).isBlank()) {
        throw mismatch(row, "has a value in cell %d, which is not among those".formatted(i + 1));
      }
    }
    for (CsvColumn column : columns) {
      column.add(row.number(), row.cell(column.position()));
    }
  }

  /** The columns, once all rows have been added. */
  List<CsvColumn> columns() {
    List<CsvColumn> typed = columns.stream().filter(column -> !column.isNewText()).toList();
    if (!typed.isEmpty()
        && typed.stream()
            .allMatch(
                column -> column.isNamedLikeAValue() && !line.quoted().get(column.position()))) {
      throw DataException.invalid(
          "Line %d holds values, where the header should be. Add a line of column names, or put"
              + " names that look like values in quotes.",
          line.number());
    }
    return columns;
  }

  private DataException mismatch(Line row, String fault) {
    return DataException.invalid(
        "Line %d %s that the header names on line %d. Mend the row, quoting any cell that holds a"
            + " separator; or, if line %3$d is not the header, remove the lines above the header.",
        row.number(), fault, line.number());
  }
}
