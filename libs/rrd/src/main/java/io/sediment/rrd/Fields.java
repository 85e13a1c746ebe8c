package io.sediment.rrd;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Rewrites Arrow's immutable fields. */
public final class Fields {
  private Fields() {}

  static Field withMetadata(Field field, Map<String, String> metadata) {
    return new Field(
        field.getName(),
        new FieldType(field.isNullable(), field.getType(), field.getDictionary(), metadata),
        field.getChildren());
  }

  static Field nullable(Field field, List<Field> children) {
    return new Field(
        field.getName(),
        new FieldType(true, field.getType(), field.getDictionary(), field.getMetadata()),
        children);
  }

  /** Gives each dictionary, at any depth, the next id. */
  static Field withDictionaryIds(Field field, IntSupplier ids) {
    DictionaryEncoding old = field.getDictionary();
    if (old == null && field.getChildren().isEmpty()) {
      return field;
    }
    DictionaryEncoding encoding =
        old == null
            ? null
            : new DictionaryEncoding(ids.getAsInt(), old.isOrdered(), old.getIndexType());
    List<Field> children = new ArrayList<>();
    for (Field child : field.getChildren()) {
      children.add(withDictionaryIds(child, ids));
    }
    return new Field(
        field.getName(),
        new FieldType(field.isNullable(), field.getType(), encoding, field.getMetadata()),
        children);
  }

  /** A field for the same values, in layouts that Arrow's vectors can fill one cell at a time. */
  public static Field plain(Field field) {
    List<Field> children = field.getChildren().stream().map(Fields::plain).toList();
    ArrowType type = field.getType();
    if (type instanceof ArrowType.RunEndEncoded) {
      type = children.get(1).getType();
      children = children.get(1).getChildren();
    } else if (type instanceof ArrowType.ListView || type instanceof ArrowType.LargeListView) {
      type = ArrowType.List.INSTANCE;
    } else if (type instanceof ArrowType.Decimal decimal && decimal.getBitWidth() < 128) {
      type = new ArrowType.Decimal(decimal.getPrecision(), decimal.getScale(), 128);
    } else if (type.equals(new ArrowType.FixedSizeBinary(0))) {
      type = ArrowType.Binary.INSTANCE;
    } else if (type instanceof ArrowType.Union) {
      type = new ArrowType.Union(UnionMode.Dense, IntStream.range(0, children.size()).toArray());
    }
    return new Field(
        field.getName(),
        new FieldType(field.isNullable(), type, null, field.getMetadata()),
        children);
  }

  /** The size of one value, or -1 if values of the type are not a fixed number of bytes. */
  public static int byteWidth(ArrowType type) {
    return switch (type.getTypeID()) {
      case Int -> ((ArrowType.Int) type).getBitWidth() / Byte.SIZE;
      case FloatingPoint ->
          switch (((ArrowType.FloatingPoint) type).getPrecision()) {
            case HALF -> 2;
            case SINGLE -> 4;
            case DOUBLE -> 8;
          };
      case FixedSizeBinary -> ((ArrowType.FixedSizeBinary) type).getByteWidth();
      case Decimal -> ((ArrowType.Decimal) type).getBitWidth() / Byte.SIZE;
      case Date ->
          switch (((ArrowType.Date) type).getUnit()) {
            case DAY -> 4;
            case MILLISECOND -> 8;
          };
      case Time -> ((ArrowType.Time) type).getBitWidth() / Byte.SIZE;
      case Timestamp, Duration -> 8;
      case Interval ->
          switch (((ArrowType.Interval) type).getUnit()) {
            case YEAR_MONTH -> 4;
            case DAY_TIME -> 8;
            case MONTH_DAY_NANO -> 16;
          };
      default -> -1;
    };
  }
}
