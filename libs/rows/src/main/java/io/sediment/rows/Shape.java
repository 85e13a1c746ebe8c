package io.sediment.rows;

import com.google.common.collect.Lists;
import io.sediment.rrd.Fields;
import java.util.List;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A field, with its layout worked out once.
 *
 * @param width the bytes of an offset, a dictionary's index or a fixed-size value, or the items of
 *     a fixed-size list
 * @param children of a dictionary, the one shape of its values
 * @param isPlain whether Arrow's vectors, Lance and DuckDB all take it as it is, at every depth
 */
record Shape(Field field, Layout layout, int width, List<Shape> children, boolean isPlain) {
  static final int VIEW_BYTES = 16;

  /** A batch is a struct of its columns. */
  static Shape of(Schema schema) {
    return of(new Field("", FieldType.notNullable(ArrowType.Struct.INSTANCE), schema.getFields()));
  }

  static Shape of(Field field) {
    DictionaryEncoding dictionary = field.getDictionary();
    if (dictionary != null) {
      Shape values = of(retyped(field, field.getType(), field.getChildren()));
      int width = Fields.byteWidth(dictionary.getIndexType());
      return new Shape(field, Layout.DICTIONARY, width, List.of(values), false);
    }
    ArrowType type = field.getType();
    List<Shape> children = field.getChildren().stream().map(Shape::of).toList();
    boolean isPlain =
        children.stream().allMatch(Shape::isPlain) && plain(field).getType().equals(type);
    return new Shape(field, layoutOf(type), widthOf(type), children, isPlain);
  }

  static Field plain(Field field) {
    return holdable(Fields.plain(field));
  }

  static Field retyped(Field field, ArrowType type, List<Field> children) {
    return new Field(
        field.getName(),
        new FieldType(field.isNullable(), type, null, field.getMetadata()),
        children);
  }

  Shape plain() {
    return isPlain ? this : of(plain(field));
  }

  ArrowType type() {
    return field.getType();
  }

  String name() {
    return field.getName();
  }

  Shape child() {
    return children.get(0);
  }

  /** Replaces views, and the fixed-size lists of unions that Arrow has no vector for. */
  private static Field holdable(Field field) {
    ArrowType type =
        switch (field.getType().getTypeID()) {
          case Utf8View -> ArrowType.Utf8.INSTANCE;
          case BinaryView -> ArrowType.Binary.INSTANCE;
          case FixedSizeList ->
              field.getChildren().get(0).getType() instanceof ArrowType.Union
                  ? ArrowType.List.INSTANCE
                  : field.getType();
          default -> field.getType();
        };
    return retyped(field, type, Lists.transform(field.getChildren(), Shape::holdable));
  }

  private static Layout layoutOf(ArrowType type) {
    return switch (type.getTypeID()) {
      case Null, NONE -> Layout.NULL;
      case Bool -> Layout.BITS;
      case Int,
          FloatingPoint,
          Decimal,
          Date,
          Time,
          Timestamp,
          Duration,
          Interval,
          FixedSizeBinary ->
          Layout.FIXED_BYTES;
      case Utf8, LargeUtf8, Binary, LargeBinary -> Layout.BYTES;
      case Utf8View, BinaryView -> Layout.BYTE_VIEWS;
      case FixedSizeList -> Layout.FIXED_LIST;
      case List, LargeList, Map -> Layout.LIST;
      case ListView, LargeListView -> Layout.LIST_VIEW;
      case Struct -> Layout.STRUCT;
      case RunEndEncoded -> Layout.RUNS;
      case Union ->
          ((ArrowType.Union) type).getMode() == UnionMode.Dense
              ? Layout.DENSE_UNION
              : Layout.SPARSE_UNION;
    };
  }

  private static int widthOf(ArrowType type) {
    return switch (type.getTypeID()) {
      case Utf8, Binary, List, Map, ListView, Union -> Integer.BYTES;
      case LargeUtf8, LargeBinary, LargeList, LargeListView -> Long.BYTES;
      case Utf8View, BinaryView -> VIEW_BYTES;
      case FixedSizeList -> ((ArrowType.FixedSizeList) type).getListSize();
      default -> Fields.byteWidth(type);
    };
  }
}
