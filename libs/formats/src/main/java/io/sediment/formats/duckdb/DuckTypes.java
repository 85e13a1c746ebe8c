package io.sediment.formats.duckdb;

import io.sediment.formats.values.Recast;
import io.sediment.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Stands in for the Arrow types that DuckDB refuses or would round. */
public final class DuckTypes {
  private static final int MAX_DECIMAL_DIGITS = 38;

  private DuckTypes() {}

  /** The rows under their {@link #readable(Schema) readable} schema. */
  public static Rows readable(Rows rows, BufferAllocator allocator) {
    return Recast.to(rows, readable(rows.schema()), allocator);
  }

  /** The schema with {@link #readableType} throughout, and with no metadata in its fields. */
  public static Schema readable(Schema schema) {
    return retyped(schema, field -> new FieldType(field.isNullable(), readableType(field), null));
  }

  /** The schema with each field's type replaced, at every depth. */
  public static Schema retyped(Schema schema, Function<Field, FieldType> retype) {
    return new Schema(retyped(schema.getFields(), retype), schema.getCustomMetadata());
  }

  private static List<Field> retyped(List<Field> fields, Function<Field, FieldType> retype) {
    List<Field> result = new ArrayList<>();
    for (Field field : fields) {
      FieldType type = retype.apply(field);
      List<Field> children = type.getType().isComplex() ? field.getChildren() : List.of();
      result.add(new Field(field.getName(), type, retyped(children, retype)));
    }
    return result;
  }

  /**
   * Float16 becomes float32, and a duration in nanoseconds their number. What has no counterpart,
   * such as a union or a decimal of 50 digits, becomes text as in CSV.
   */
  public static ArrowType readableType(Field field) {
    ArrowType type = field.getType();
    if (type instanceof ArrowType.FloatingPoint floats
        && floats.getPrecision() == FloatingPointPrecision.HALF) {
      return new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
    } else if (type instanceof ArrowType.Duration duration
        && duration.getUnit() == TimeUnit.NANOSECOND) {
      return new ArrowType.Int(Long.SIZE, true);
    } else if (type instanceof ArrowType.Decimal decimal) {
      int digits = decimal.getPrecision();
      int scale = decimal.getScale();
      return digits <= MAX_DECIMAL_DIGITS && scale >= 0 && scale <= digits
          ? new ArrowType.Decimal(digits, scale, 128)
          : ArrowType.Utf8.INSTANCE;
    } else if (type instanceof ArrowType.FixedSizeList list && list.getListSize() == 0) {
      return ArrowType.List.INSTANCE;
    } else if (type instanceof ArrowType.Union
        || (type instanceof ArrowType.Struct && field.getChildren().isEmpty())) {
      return ArrowType.Utf8.INSTANCE;
    }
    return type;
  }
}
