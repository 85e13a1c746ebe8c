package io.sediment.rrd;

import static org.apache.arrow.vector.types.TimeUnit.NANOSECOND;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Spells Arrow types for people. */
final class TypeNames {
  private TypeNames() {}

  static String of(Field field) {
    String values = ofValues(field);
    return field.getDictionary() == null ? values : "dictionary<" + values + ">";
  }

  private static String ofValues(Field field) {
    ArrowType type = field.getType();
    return switch (type.getTypeID()) {
      case Int ->
          (((ArrowType.Int) type).getIsSigned() ? "int" : "uint")
              + ((ArrowType.Int) type).getBitWidth();
      case FloatingPoint -> "float" + Fields.byteWidth(type) * Byte.SIZE;
      case Utf8 -> "string";
      case LargeUtf8 -> "large_string";
      case Utf8View -> "string_view";
      case FixedSizeBinary -> "binary[" + Fields.byteWidth(type) + "]";
      case FixedSizeList ->
          of(field.getChildren().get(0))
              + "["
              + ((ArrowType.FixedSizeList) type).getListSize()
              + "]";
      case Timestamp -> {
        ArrowType.Timestamp timestamp = (ArrowType.Timestamp) type;
        String zone = timestamp.getTimezone() == null ? "" : ", " + timestamp.getTimezone();
        yield "timestamp[" + unit(timestamp.getUnit()) + zone + "]";
      }
      case Duration -> "duration[" + unit(((ArrowType.Duration) type).getUnit()) + "]";
      case Struct, Union ->
          kind(type) + children(field, child -> child.getName() + ": " + of(child));
      case List, LargeList, ListView, LargeListView, Map, RunEndEncoded ->
          kind(type) + children(field, TypeNames::of);
      case Decimal, Date, Time, Interval -> Ascii.toLowerCase(type.toString());
      case Null, Bool, Binary, LargeBinary, BinaryView, NONE -> kind(type);
    };
  }

  private static String children(Field field, Function<Field, String> spelling) {
    return field.getChildren().stream().map(spelling).collect(Collectors.joining(", ", "<", ">"));
  }

  private static String kind(ArrowType type) {
    return Ascii.toLowerCase(type.getTypeID().name().replaceAll("(?<=.)(?=[A-Z][a-z])", "_"));
  }

  private static String unit(org.apache.arrow.vector.types.TimeUnit unit) {
    return switch (unit) {
      case SECOND -> "s";
      case MILLISECOND -> "ms";
      case MICROSECOND -> "us";
      case NANOSECOND -> "ns";
    };
  }
}
