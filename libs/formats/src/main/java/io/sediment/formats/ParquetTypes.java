package io.sediment.formats;

import io.sediment.formats.duckdb.DuckTypes;
import io.sediment.formats.values.Recast;
import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Gives rows back the Arrow types that Parquet or DuckDB lack. No value changes by it. */
final class ParquetTypes {
  private ParquetTypes() {}

  /** Restores each column that fits what the file declares, with its sizes and metadata. */
  static Rows asDeclared(Rows rows, Schema declared, BufferAllocator allocator) {
    Rows restored = towards(rows, declared, allocator);
    Map<String, Field> wanted = byName(declared.getFields());
    List<Field> fields = new ArrayList<>();
    for (Field read : restored.schema().getFields()) {
      Field field = wanted.getOrDefault(read.getName(), read);
      fields.add(conforms(read, field, allocator) ? field : read);
    }
    return Conform.to(restored, new Schema(fields), allocator);
  }

  /** Restores the types that {@link Conform} would not, as they are narrower than those read. */
  static Rows towards(Rows rows, Schema wanted, BufferAllocator allocator) {
    return Recast.to(
        rows, new Schema(restored(rows.schema().getFields(), wanted.getFields())), allocator);
  }

  private static List<Field> restored(List<Field> fields, List<Field> wanted) {
    Map<String, Field> byName = byName(wanted);
    return fields.stream()
        .map(field -> restored(field, byName.getOrDefault(field.getName(), field)))
        .toList();
  }

  private static Field restored(Field read, Field wanted) {
    List<Field> children = read.getChildren();
    if (children.isEmpty()) {
      return !read.getType().equals(wanted.getType()) && standsIn(read.getType(), wanted)
          ? new Field(
              read.getName(),
              new FieldType(read.isNullable(), wanted.getType(), null),
              wanted.getChildren())
          : read;
    }
    boolean lists =
        !(read.getType() instanceof ArrowType.Struct) && wanted.getChildren().size() == 1;
    return new Field(
        read.getName(),
        read.getFieldType(),
        lists
            ? List.of(restored(children.get(0), wanted.getChildren().get(0)))
            : restored(children, wanted.getChildren()));
  }

  private static boolean standsIn(ArrowType read, Field wanted) {
    ArrowType type = wanted.getType();
    if (read instanceof ArrowType.Timestamp from && type instanceof ArrowType.Timestamp to) {
      return (from.getTimezone() == null) == (to.getTimezone() == null)
          && to.getUnit().compareTo(from.getUnit()) < 0;
    }
    return switch (type.getTypeID()) {
      case Duration -> read.equals(new ArrowType.Int(Long.SIZE, true));
      case Date, Time -> read.getTypeID() == type.getTypeID();
      default -> read.equals(DuckTypes.readableType(wanted));
    };
  }

  private static boolean conforms(Field from, Field to, BufferAllocator allocator) {
    try {
      Conform.to(Streams.empty(new Schema(List.of(from))), new Schema(List.of(to)), allocator)
          .close();
      return true;
    } catch (DataException misfit) {
      return false;
    }
  }

  private static Map<String, Field> byName(List<Field> fields) {
    Map<String, Field> byName = new HashMap<>();
    fields.forEach(field -> byName.putIfAbsent(field.getName(), field));
    return byName;
  }
}
