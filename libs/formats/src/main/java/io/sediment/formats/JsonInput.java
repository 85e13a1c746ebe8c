package io.sediment.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.google.common.collect.Maps;
import io.sediment.formats.values.BadValue;
import io.sediment.formats.values.ValueReader;
import io.sediment.rows.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads JSON Lines twice: for the columns, as any line may bring a new one, then for the rows. */
final class JsonInput implements ParsedRows.Source {
  private final JsonRecords records;
  private final List<Field> fields;
  private final Map<String, Integer> positions = new HashMap<>();
  private final BitSet absent = new BitSet();

  private JsonInput(JsonRecords records, List<Field> fields) {
    this.records = records;
    this.fields = fields;
    fields.forEach(field -> positions.put(field.getName(), positions.size()));
  }

  static Rows read(Path file, Schema known, BufferAllocator allocator) throws IOException {
    List<Field> fields = new Survey(known).fieldsOf(file);
    return new ParsedRows(
        new Schema(fields), new JsonInput(new JsonRecords(file), fields), allocator);
  }

  @Override
  public long read(int row, List<ValueReader> columns) throws IOException {
    absent.set(0, columns.size());
    long characters =
        records.next(
            (key, value) -> {
              int position = Objects.requireNonNull(positions.get(key));
              absent.clear(position);
              columns.get(position).read(row, value);
            });
    for (int i = absent.nextSetBit(0); i >= 0 && characters >= 0; i = absent.nextSetBit(i + 1)) {
      try {
        columns.get(i).readNull();
      } catch (BadValue unfit) {
        throw unfit.at("Line " + records.line(), fields.get(i).getName());
      }
    }
    return characters;
  }

  @Override
  public void close() throws IOException {
    records.close();
  }

  private static final class Survey {
    private final Map<String, Field> known;
    private final Map<String, JsonShape> shapes = new LinkedHashMap<>();
    private int fields;

    Survey(Schema known) {
      this.known = Maps.uniqueIndex(known.getFields(), Field::getName);
    }

    List<Field> fieldsOf(Path file) throws IOException {
      try (JsonRecords records = new JsonRecords(file)) {
        while (records.next(this::add) >= 0) {}
      }
      if (shapes.isEmpty()) {
        throw Spool.empty();
      }
      return shapes.entrySet().stream()
          .map(
              column ->
                  known.getOrDefault(column.getKey(), column.getValue().field(column.getKey())))
          .toList();
    }

    private void add(String key, JsonParser value) throws IOException {
      JsonShape shape = shapes.computeIfAbsent(key, unused -> newShape());
      if (known.containsKey(key)) {
        value.skipChildren();
      } else {
        shape.add(value);
      }
    }

    private JsonShape newShape() {
      if (++fields > ParsedRows.MAX_FIELDS) {
        throw ParsedRows.tooManyFields();
      }
      return new JsonShape(this::newShape);
    }
  }
}
