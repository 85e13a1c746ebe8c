package io.sediment.tables;

import com.google.common.base.Strings;
import io.sediment.rows.DataException;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ErrorCode;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** What Lance can store. It finds most of this out only at the first write, or by crashing. */
final class ColumnRules {
  private static final int MAX_COLUMNS = 10_000;

  /** JNI garbles what lies beyond the Basic Multilingual Plane. */
  private static final Pattern NAME = Pattern.compile("[^.`\\p{Cc}\\x{10000}-\\x{10FFFF}]{1,1000}");

  private static final Pattern ZONE = Pattern.compile("|[A-Za-z][\\w/+-]*|[+-]\\d\\d(:?\\d\\d)?");
  private static final Pattern RESERVED =
      Pattern.compile("(?i)_row(id|addr|offset|_last_updated_at_version|_created_at_version)|\\*");
  private static final Set<String> CODECS = Set.of("zstd", "lz4", "none");

  private ColumnRules() {}

  static void checkNames(List<Field> columns) {
    if (columns.size() > MAX_COLUMNS) {
      throw DataException.of(
          ErrorCode.TOO_LARGE, "A table may have %,d columns at most.", MAX_COLUMNS);
    }
    var seen = new HashSet<String>();
    for (Field column : columns) {
      String name = column.getName();
      if (name == null || !NAME.matcher(name).matches() || RESERVED.matcher(name).matches()) {
        throw DataException.invalid(
            "A column cannot be named '%s'. A name has 1 to 1,000 characters, with no dot, backtick,"
                + " emoji or control character, and Lance keeps names such as _rowid and * for itself.",
            name);
      }
      if (!seen.add(name)) {
        throw DataException.invalid("The table would have two columns named '%s'.", name);
      }
    }
  }

  static void check(Field column) {
    checkType(column, column);
    if (column.getMetadata().containsKey(TableSchema.BLOB)
        && !(column.getType() instanceof ArrowType.LargeBinary
            && "true".equals(column.getMetadata().get(TableSchema.BLOB)))) {
      throw DataException.invalid(
          "Column '%s' is %s, but a blob is large binary with %s=true.",
          column.getName(), Sorbet.describe(column), TableSchema.BLOB);
    }
  }

  /** Tables from elsewhere can have what our reads and writes would get wrong. */
  static void checkForeign(Field column) {
    checkNames(List.of(column));
    checkForeign(column, column);
  }

  private static void checkForeign(Field column, Field field) {
    boolean newBlob = "lance.blob.v2".equals(field.getMetadata().get("ARROW:extension:name"));
    boolean isOddList = field.getType() instanceof ArrowType.FixedSizeList && !isVector(field);
    if (newBlob || isOddList || field.getDictionary() != null) {
      throw DataException.of(
          ErrorCode.UNSUPPORTED,
          "Column '%s' holds %s, which Sediment cannot use in place. Copy the rows to a new table.",
          column.getName(),
          newBlob
              ? "blobs of Lance's format 2.2"
              : isOddList ? Sorbet.describe(field) : "a dictionary");
    }
    field.getChildren().forEach(child -> checkForeign(column, child));
  }

  /** To Lance, a fixed-size list is one value. */
  static boolean isNested(Field column) {
    return !column.getChildren().isEmpty()
        && !(column.getType() instanceof ArrowType.FixedSizeList);
  }

  static boolean canBeKey(Field column) {
    return isFlat(column) && !column.getMetadata().containsKey(TableSchema.BLOB);
  }

  static void checkKey(Field column) {
    if (!canBeKey(column)) {
      throw DataException.invalid(
          "Column '%s' is %s, which cannot be a key.", column.getName(), Sorbet.describe(column));
    }
  }

  static boolean isIndexable(Field column) {
    return switch (column.getType().getTypeID()) {
      case Int, Utf8, LargeUtf8, Bool, Date, Timestamp -> true;
      case FloatingPoint ->
          ((ArrowType.FloatingPoint) column.getType()).getPrecision()
              != FloatingPointPrecision.HALF;
      default -> false;
    };
  }

  /** Lance's bitmaps misplace some NaNs and distant dates, or panic at them. */
  static boolean suitsBitmap(Field column) {
    return !(column.getType() instanceof ArrowType.FloatingPoint
        || column.getType() instanceof ArrowType.Date);
  }

  private static boolean isFlat(Field field) {
    return switch (field.getType().getTypeID()) {
      case Int, FloatingPoint, Decimal, Bool, Date, Time, Timestamp, Duration -> true;
      case Utf8, LargeUtf8, Binary, LargeBinary, FixedSizeBinary -> true;
      default -> false;
    };
  }

  private static void checkType(Field column, Field field) {
    List<Field> children = field.getChildren();
    boolean storable =
        switch (field.getType().getTypeID()) {
          case List, LargeList, Null -> true;
          case Struct ->
              !children.isEmpty()
                  && children.stream().map(Field::getName).distinct().count() == children.size();
          case FixedSizeList -> isVector(field);
          default -> isFlat(field);
        };
    if (!storable || (!field.equals(column) && field.getMetadata().containsKey(TableSchema.BLOB))) {
      throw DataException.invalid(
          "Column '%s' holds %s, which a table cannot store there. Lists and structs can hold"
              + " anything but maps, unions and blobs; fixed-size lists hold integers or floats.",
          column.getName(), Sorbet.describe(field));
    }
    if (field.getType() instanceof ArrowType.Null && !field.equals(column)) {
      throw DataException.invalid(
          "Column '%s' has a field of no type, as comes of lists that are all empty or fields that"
              + " are all null. Give a schema that names the type.",
          column.getName());
    }
    if (field.getType() instanceof ArrowType.Timestamp time
        && !ZONE.matcher(Strings.nullToEmpty(time.getTimezone())).matches()) {
      throw DataException.invalid(
          "Column '%s' has the time zone '%s'. Use one like UTC, Europe/Oslo or +05:30.",
          column.getName(), time.getTimezone());
    }
    String codec = field.getMetadata().get(TableSchema.COMPRESSION);
    if (codec != null && !CODECS.contains(codec)) {
      throw DataException.invalid(
          "Column '%s' asks for the compression '%s'. Use zstd, lz4 or none.",
          column.getName(), codec);
    }
    children.forEach(child -> checkType(column, child));
  }

  /** Lance miscounts the bytes of booleans there, and of a fixed-size list within another. */
  private static boolean isVector(Field field) {
    ArrowType item = field.getChildren().get(0).getType();
    return ((ArrowType.FixedSizeList) field.getType()).getListSize() > 0
        && (item instanceof ArrowType.Int || item instanceof ArrowType.FloatingPoint);
  }
}
