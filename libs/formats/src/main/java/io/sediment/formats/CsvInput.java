package io.sediment.formats;

import io.sediment.formats.CsvColumn.Reading;
import io.sediment.formats.CsvRecords.Line;
import io.sediment.formats.values.BadValue;
import io.sediment.formats.values.ValueReader;
import io.sediment.rows.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads CSV twice: to learn from every line how each column is written, then for the rows. */
final class CsvInput implements ParsedRows.Source {
  private final CsvRecords records;
  private final List<Reading> readings;

  private CsvInput(CsvRecords records, List<Reading> readings) {
    this.records = records;
    this.readings = readings;
  }

  static Rows read(Path file, Schema known, BufferAllocator allocator) throws IOException {
    CsvHeader.Names names = new CsvHeader.Names(known);
    CsvLayout layout = CsvLayout.of(file, name -> names.find(name).isPresent());
    List<Reading> readings = survey(file, layout, names);
    CsvRecords records = new CsvRecords(file, layout);
    records.next(); // The header.
    return new ParsedRows(
        new Schema(readings.stream().map(Reading::field).toList()),
        new CsvInput(records, readings),
        allocator);
  }

  private static List<Reading> survey(Path file, CsvLayout layout, CsvHeader.Names names)
      throws IOException {
    try (CsvRecords records = new CsvRecords(file, layout)) {
      Line first = records.next();
      if (first == null) {
        throw Spool.empty();
      }
      CsvHeader header = new CsvHeader(first, names, layout.separator());
      for (Line row = records.next(); row != null; row = records.next()) {
        header.add(row);
      }
      return header.readings();
    }
  }

  @Override
  public long read(int row, List<ValueReader> columns) throws IOException {
    Line line = records.next();
    if (line == null) {
      return -1;
    }
    for (int i = 0; i < readings.size(); i++) {
      Reading reading = readings.get(i);
      try {
        columns.get(i).read(row, reading.normalize(line.cell(reading.position())));
      } catch (BadValue unfit) {
        throw unfit.at("Line " + line.number(), reading.field().getName());
      }
    }
    return line.characters();
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
