package io.sediment.rrd;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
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
    return retyped(field, Fields::plainType);
  }

  /** A plain field that has no views of strings either. */
  static Field flat(Field field) {
    return retyped(field, Fields::flatType);
  }

  static ArrowType flatType(ArrowType type) {
    return switch (type.getTypeID()) {
      case Utf8View -> ArrowType.Utf8.INSTANCE;
      case BinaryView -> ArrowType.Binary.INSTANCE;
      default -> plainType(type);
    };
  }

  private static ArrowType plainType(ArrowType type) {
    if (type instanceof ArrowType.ListView || type instanceof ArrowType.LargeListView) {
      return ArrowType.List.INSTANCE;
    }
    if (type instanceof ArrowType.Decimal decimal && decimal.getBitWidth() < 128) {
      return new ArrowType.Decimal(decimal.getPrecision(), decimal.getScale(), 128);
    }
    if (type instanceof ArrowType.Union union) {
      int[] ids = IntStream.range(0, union.getTypeIds().length).toArray();
      return new ArrowType.Union(UnionMode.Dense, ids);
    }
    return type.equals(new ArrowType.FixedSizeBinary(0)) ? ArrowType.Binary.INSTANCE : type;
  }

  /** Also decodes dictionaries and runs. */
  private static Field retyped(Field field, UnaryOperator<ArrowType> change) {
    List<Field> children =
        field.getChildren().stream().map(child -> retyped(child, change)).toList();
    boolean runs = field.getType() instanceof ArrowType.RunEndEncoded;
    ArrowType type = runs ? children.get(1).getType() : change.apply(field.getType());
    return new Field(
        field.getName(),
        new FieldType(field.isNullable(), type, null, field.getMetadata()),
        runs ? children.get(1).getChildren() : children);
  }

  /** The size of an offset, or 0 if the type does not keep its values back to back by offsets. */
  static int offsetWidth(ArrowType type) {
    return switch (type.getTypeID()) {
      case Utf8, Binary, List, Map -> Integer.BYTES;
      case LargeUtf8, LargeBinary, LargeList -> Long.BYTES;
      default -> 0;
    };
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
