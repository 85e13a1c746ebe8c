package io.sediment.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.Text;

/** Rows as lists of maps, in columns of longs, doubles, text and blobs. */
final class Values {
  private Values() {}

  static Field number(String name) {
    return Field.nullable(name, new ArrowType.Int(64, true));
  }

  static Field real(String name) {
    return Field.nullable(name, new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
  }

  static Field text(String name) {
    return Field.nullable(name, new ArrowType.Utf8());
  }

  static Field blob(String name) {
    return new Field(
        name,
        new FieldType(true, new ArrowType.LargeBinary(), null, Map.of(TableSchema.BLOB, "true")),
        null);
  }

  /** A map lacks its null cells. A blob's bytes are given as text. */
  static Rows rows(Schema schema, List<Map<String, Object>> rows, BufferAllocator allocator) {
    VectorSchemaRoot batch = VectorSchemaRoot.create(schema, allocator);
    batch.allocateNew();
    for (int i = 0; i < rows.size(); i++) {
      for (FieldVector vector : batch.getFieldVectors()) {
        Object value = rows.get(i).get(vector.getName());
        if (value instanceof Long number) {
          ((BigIntVector) vector).setSafe(i, number);
        } else if (value instanceof Double real) {
          ((Float8Vector) vector).setSafe(i, real);
        } else if (value instanceof String text) {
          ((VariableWidthFieldVector) vector).setSafe(i, text.getBytes(UTF_8));
        }
      }
    }
    batch.setRowCount(rows.size());
    return Streams.of(batch);
  }

  static List<Map<String, Object>> read(Rows rows) {
    var values = new ArrayList<Map<String, Object>>();
    try (rows) {
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        for (int i = 0; i < batch.getRowCount(); i++) {
          var row = new HashMap<String, Object>();
          for (FieldVector vector : batch.getFieldVectors()) {
            Object value = vector.getObject(i);
            if (value != null) {
              row.put(
                  vector.getName(),
                  value instanceof byte[] bytes
                      ? new String(bytes, UTF_8)
                      : value instanceof Text ? value.toString() : value);
            }
          }
          values.add(row);
        }
      }
    }
    return values;
  }
}
