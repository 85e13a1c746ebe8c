package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Where a constant of DuckDB's plan lies among a column's own values: any value below {@code low}
 * compares as less, and any above {@code high} as greater. The two differ when the comparison is
 * made at another precision than the column's.
 */
record Match(Object low, Object high) {
  private static final Map<String, TimeUnit> TIMESTAMPS =
      Map.of(
          "TIMESTAMP_SEC", TimeUnit.SECOND,
          "TIMESTAMP_MS", TimeUnit.MILLISECOND,
          "TIMESTAMP", TimeUnit.MICROSECOND,
          "TIMESTAMP WITH TIME ZONE", TimeUnit.MICROSECOND,
          "TIMESTAMP_NS", TimeUnit.NANOSECOND,
          "TIMESTAMPTZ_NS", TimeUnit.NANOSECOND);

  /** Up to here, a long is the same number as a double. */
  private static final double EXACT_DOUBLES = 0x1p53;

  boolean isExact() {
    return low.equals(high);
  }

  static Optional<Match> of(JsonNode constant, ArrowType column) {
    JsonNode type = constant.path("type");
    String id = type.path("id").asText();
    JsonNode value = constant.path("value");
    if (value.isMissingNode() || value.isNull()) {
      return Optional.empty();
    }
    return switch (column.getTypeID()) {
      case Bool -> exactIf(id.equals("BOOLEAN"), value.asBoolean());
      case Utf8, LargeUtf8 -> exactIf(id.equals("VARCHAR") && !isCollated(type), value.asText());
      case Int -> integer(id, value);
      case Duration ->
          ((ArrowType.Duration) column).getUnit() == TimeUnit.NANOSECOND
              ? integer(id, value)
              : Optional.empty();
      case FloatingPoint -> real(id, value.asDouble(), (ArrowType.FloatingPoint) column);
      case Decimal -> decimal(type, value, (ArrowType.Decimal) column);
      case Date ->
          exactIf(
              id.equals("DATE") && ((ArrowType.Date) column).getUnit() == DateUnit.DAY,
              value.asLong());
      case Timestamp ->
          Optional.ofNullable(TIMESTAMPS.get(id))
              .flatMap(unit -> time(value.asLong(), unit, (ArrowType.Timestamp) column));
      default -> Optional.empty();
    };
  }

  private static boolean isCollated(JsonNode type) {
    return !type.path("type_info").path("collation").asText().isEmpty();
  }

  private static Optional<Match> integer(String id, JsonNode value) {
    if (id.equals("DOUBLE") && Math.abs(value.asDouble()) < EXACT_DOUBLES) {
      return between((long) Math.floor(value.asDouble()), (long) Math.ceil(value.asDouble()));
    }
    return exactIf(
        id.matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT)") && value.canConvertToLong(),
        value.asLong());
  }

  private static Optional<Match> real(String id, double value, ArrowType.FloatingPoint column) {
    if (column.getPrecision() == FloatingPointPrecision.DOUBLE) {
      return exactIf(id.equals("DOUBLE") && Double.isFinite(value), value);
    }
    float nearest = (float) value;
    if (column.getPrecision() == FloatingPointPrecision.HALF
        || !(id.equals("FLOAT") || id.equals("DOUBLE"))
        || !(Math.abs(nearest) < Float.MAX_VALUE)) {
      return Optional.empty();
    }
    return nearest == value
        ? between(value, value)
        : between((double) Math.nextDown(nearest), (double) Math.nextUp(nearest));
  }

  private static Optional<Match> decimal(JsonNode type, JsonNode value, ArrowType.Decimal column) {
    return exactIf(
        type.path("id").asText().equals("DECIMAL")
            && type.path("type_info").path("scale").asInt() == column.getScale()
            && value.isIntegralNumber(),
        new BigDecimal(value.bigIntegerValue(), column.getScale()));
  }

  /** The session's time zone is UTC, so a cast between zoned and plain times moves nothing. */
  private static Optional<Match> time(long value, TimeUnit unit, ArrowType.Timestamp column) {
    int finer = column.getUnit().getFlatbufID() - unit.getFlatbufID();
    long factor = LongMath.pow(1000, Math.abs(finer));
    if (value >= Long.MAX_VALUE / factor - 1 || value <= Long.MIN_VALUE / factor + 1) {
      return Optional.empty(); // An infinity, or beyond the column's range.
    }
    return finer > 0
        ? between((value - 1) * factor, (value + 1) * factor)
        : between(
            LongMath.divide(value, factor, RoundingMode.FLOOR),
            LongMath.divide(value, factor, RoundingMode.CEILING));
  }

  private static Optional<Match> exactIf(boolean comparable, Object value) {
    return comparable ? between(value, value) : Optional.empty();
  }

  private static Optional<Match> between(Object low, Object high) {
    return Optional.of(new Match(low, high));
  }
}
