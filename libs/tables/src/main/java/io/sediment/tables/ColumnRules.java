package io.sediment.tables;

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
  private static final Pattern NAME = Pattern.compile("[^.`\\p{Cc}]{1,1000}");
  private static final Pattern RESERVED =
      Pattern.compile("(?i)_row(id|addr|offset|_last_updated_at_version|_created_at_version)");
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
            "A column cannot be named '%s'. A name has 1 to 1,000 characters, with no dot, backtick"
                + " or control character, and Lance keeps names such as _rowid for itself.",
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
    boolean newBlob = "lance.blob.v2".equals(column.getMetadata().get("ARROW:extension:name"));
    if (newBlob || column.getDictionary() != null) {
      throw DataException.of(
          ErrorCode.UNSUPPORTED,
          "Column '%s' holds %s, which Sediment cannot use in place. Copy the rows to a new table.",
          column.getName(),
          newBlob ? "blobs of Lance's format 2.2" : "a dictionary");
    }
    column.getChildren().forEach(ColumnRules::checkForeign);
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
          case Null, List, LargeList -> true;
          case Struct ->
              !children.isEmpty()
                  && children.stream().map(Field::getName).distinct().count() == children.size();
          case FixedSizeList -> isFixedWidth(field);
          default -> isFlat(field);
        };
    if (!storable || (!field.equals(column) && field.getMetadata().containsKey(TableSchema.BLOB))) {
      throw DataException.invalid(
          "Column '%s' holds %s, which a table cannot store there. Lists and structs can hold"
              + " anything but maps, unions and blobs; fixed-size lists hold numbers or booleans.",
          column.getName(), Sorbet.describe(field));
    }
    String codec = field.getMetadata().get(TableSchema.COMPRESSION);
    if (codec != null && !CODECS.contains(codec)) {
      throw DataException.invalid(
          "Column '%s' asks for the compression '%s'. Use zstd, lz4 or none.",
          column.getName(), codec);
    }
    children.forEach(child -> checkType(column, child));
  }

  private static boolean isFixedWidth(Field field) {
    if (field.getType() instanceof ArrowType.FixedSizeList list) {
      return list.getListSize() > 0 && isFixedWidth(field.getChildren().get(0));
    }
    return switch (field.getType().getTypeID()) {
      case Int, FloatingPoint, Bool -> true;
      default -> false;
    };
  }
}
