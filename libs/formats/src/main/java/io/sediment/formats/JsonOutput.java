package io.sediment.formats;

import com.fasterxml.jackson.core.JsonGenerator;
import io.sediment.formats.values.Json;
import io.sediment.formats.values.ValueWriter;
import io.sediment.rows.Rows;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Writes JSON Lines: one object a row, with every column. */
final class JsonOutput {
  private JsonOutput() {}

  static void write(Rows rows, OutputStream out) throws IOException {
    try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        ValueWriter record = ValueWriter.object(batch.getFieldVectors());
        for (int row = 0; row < batch.getRowCount(); row++) {
          record.write(row, json);
          json.writeRaw('\n');
        }
      }
    }
  }
}
