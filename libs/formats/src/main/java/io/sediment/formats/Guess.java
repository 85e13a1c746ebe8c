package io.sediment.formats;

import com.google.common.primitives.Longs;
import io.sediment.formats.values.Numbers;
import io.sediment.formats.values.Times.Moment;
import java.time.DateTimeException;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The type of a new column: the first that loses nothing of any of its values, or else text. */
final class Guess {
  private static final long MAX_EXACT_IN_FLOAT = 1L << 53;

  /**
   * A leading zero, a plus sign or a long run of digits marks a code, not a quantity. So does an
   * exponent past a float's range, as in the hash 52e1871.
   */
  private static final Pattern FRACTION =
      Pattern.compile(
          "-?+(?:(?:0|[1-9]\\d{0,15}+)(?:\\.\\d*+)?+|\\.\\d++)"
              + "(?:[eE][-+]?+(?:[012]?\\d?\\d|30[0-8]))?+");

  private enum Kind {
    BOOLEAN,
    INTEGER,
    LONG_INTEGER,
    FRACTION,
    NAN_OR_INFINITY,
    DATE,
    LOCAL_TIME,
    ZONED_TIME,
    TEXT
  }

  private final Set<Kind> seen = EnumSet.noneOf(Kind.class);
  private TimeUnit unit = TimeUnit.MICROSECOND;

  /** Takes in a value that could be of any type. */
  void add(String text) {
    if (!seen.contains(Kind.TEXT)) {
      seen.add(kindOf(text));
    }
  }

  /** Takes in a JSON string, which is text unless it is of a type that JSON lacks. */
  void addString(String text) {
    if (!seen.contains(Kind.TEXT)) {
      seen.add(Numbers.named(text) == null ? momentOrText(text) : Kind.NAN_OR_INFINITY);
    }
  }

  boolean isEmpty() {
    return seen.isEmpty();
  }

  boolean isText() {
    return type().equals(ArrowType.Utf8.INSTANCE);
  }

  ArrowType type() {
    if (only(Kind.NAN_OR_INFINITY)) {
      return ArrowType.Utf8.INSTANCE;
    } else if (only(Kind.BOOLEAN)) {
      return ArrowType.Bool.INSTANCE;
    } else if (only(Kind.INTEGER, Kind.LONG_INTEGER)) {
      return new ArrowType.Int(Long.SIZE, true);
    } else if (only(Kind.INTEGER, Kind.FRACTION, Kind.NAN_OR_INFINITY)) {
      return new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
    } else if (only(Kind.DATE)) {
      return new ArrowType.Date(DateUnit.DAY);
    } else if (only(Kind.DATE, Kind.LOCAL_TIME)) {
      return new ArrowType.Timestamp(unit, null);
    } else if (only(Kind.ZONED_TIME)) {
      return new ArrowType.Timestamp(unit, "UTC");
    }
    return ArrowType.Utf8.INSTANCE;
  }

  private boolean only(Kind first, Kind... others) {
    return EnumSet.of(first, others).containsAll(seen);
  }

  private Kind kindOf(String text) {
    Long integer = Longs.tryParse(text);
    if (integer != null && integer.toString().equals(text)) {
      boolean small = integer >= -MAX_EXACT_IN_FLOAT && integer <= MAX_EXACT_IN_FLOAT;
      return small ? Kind.INTEGER : Kind.LONG_INTEGER;
    } else if (FRACTION.matcher(text).matches()) {
      return Kind.FRACTION;
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Kind.BOOLEAN;
    }
    return Numbers.named(text) == null ? momentOrText(text) : Kind.NAN_OR_INFINITY;
  }

  private Kind momentOrText(String text) {
    try {
      Moment moment = Moment.parse(text);
      if (moment.time() == null) {
        return Kind.DATE;
      }
      if (moment.time().toNanoOfDay() % 1000 != 0) {
        unit = TimeUnit.NANOSECOND;
      }
      return moment.offset() == null ? Kind.LOCAL_TIME : Kind.ZONED_TIME;
    } catch (DateTimeException notATime) {
      return Kind.TEXT;
    }
  }
}
