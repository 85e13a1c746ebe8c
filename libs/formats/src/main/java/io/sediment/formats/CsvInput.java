package io.sediment.formats;

import io.sediment.formats.CsvRecords.Line;
import io.sediment.formats.values.BadValue;
import io.sediment.formats.values.ValueReader;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads CSV in the dialect that DuckDB finds: once to check and type it, then for the rows. */
final class CsvInput implements ParsedRows.Source {
  private final CsvRecords records;
  private final List<CsvColumn> columns;
  private final List<Field> fields;

  private CsvInput(CsvRecords records, List<CsvColumn> columns, List<Field> fields) {
    this.records = records;
    this.columns = columns;
    this.fields = fields;
  }

  static Rows read(Path file, Schema known, BufferAllocator allocator) throws IOException {
    CsvHeader.Names names = new CsvHeader.Names(known);
    try {
      CsvTitle title = CsvTitle.of(file, name -> names.find(name).isPresent());
      CsvDialect dialect;
      try (Reader text = title.below(file)) {
        dialect = CsvDialect.sniff(text);
      }
      List<CsvColumn> columns = survey(file, title, dialect, names);
      List<Field> fields = columns.stream().map(CsvColumn::field).toList();
      CsvRecords records = new CsvRecords(file, title, dialect.separator());
      records.next(); // The header.
      return new ParsedRows(new Schema(fields), new CsvInput(records, columns, fields), allocator);
    } catch (CharacterCodingException notText) {
      throw TextFile.undecodable(file);
    }
  }

  private static List<CsvColumn> survey(
      Path file, CsvTitle title, CsvDialect dialect, CsvHeader.Names names) throws IOException {
    try (CsvRecords records = new CsvRecords(file, title, dialect.separator())) {
      Line first = records.next();
      if (first == null) {
        throw Spool.empty();
      }
      CsvHeader header = new CsvHeader(first, names, dialect);
      long rows = 0;
      for (Line row = records.next(); row != null; row = records.next(), rows++) {
        header.add(row);
      }
      if (rows < title.filled()) {
        throw DataException.invalid(
            "Line %d looks like the header, but has more lines above it than below. Remove them if"
                + " they are a title, or else put cells that hold a separator in quotes.",
            title.lines() + 1);
      }
      return header.columns();
    }
  }

  @Override
  public long read(int row, List<ValueReader> readers) throws IOException {
    Line line = records.next();
    if (line == null) {
      return -1;
    }
    for (int i = 0; i < columns.size(); i++) {
      CsvColumn column = columns.get(i);
      Field field = fields.get(i);
      try {
        readers.get(i).read(row, column.value(line.cell(column.position()), field.getType()));
      } catch (BadValue unfit) {
        throw unfit.at("Line " + line.number(), field.getName());
      }
    }
    return line.characters();
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
