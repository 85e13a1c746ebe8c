package io.sediment.formats.values;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times in ISO 8601. Parsing never rounds: it throws a {@link DateTimeException} or an
 * {@link ArithmeticException}.
 */
public final class Times {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][ ]")
          .append(ISO_LOCAL_TIME)
          .optionalStart()
          .appendPattern("[ ]")
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  /** A date, with as much of a time and an offset as the text had. */
  public record Moment(LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset) {
    public static Moment parse(String text) {
      TemporalAccessor parts = MOMENT.parse(text);
      return new Moment(
          LocalDate.from(parts),
          parts.query(TemporalQueries.localTime()),
          parts.query(TemporalQueries.offset()));
    }

    LocalDateTime local() {
      return time == null ? date.atStartOfDay() : date.atTime(time);
    }
  }

  private Times() {}

  static String print(long count, ArrowType.Date type) {
    boolean days = type.getUnit() == DateUnit.DAY;
    return LocalDate.ofEpochDay(days ? count : Math.floorDiv(count, MILLIS_PER_DAY)).toString();
  }

  static String print(long count, ArrowType.Time type) {
    return ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(count * nanosIn(type.getUnit())));
  }

  static String print(long count, ArrowType.Timestamp type) {
    long nanos = nanosIn(type.getUnit());
    long perSecond = NANOS_PER_SECOND / nanos;
    LocalDateTime utc =
        LocalDateTime.ofEpochSecond(
            Math.floorDiv(count, perSecond),
            (int) (Math.floorMod(count, perSecond) * nanos),
            ZoneOffset.UTC);
    return ISO_LOCAL_DATE_TIME.format(utc) + (type.getTimezone() == null ? "" : "Z");
  }

  static long parse(String text, ArrowType.Date type) {
    Moment moment = Moment.parse(text);
    if (!moment.local().toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new DateTimeException("A date has no time of day.");
    }
    long days = moment.date().toEpochDay();
    return type.getUnit() == DateUnit.DAY
        ? Math.toIntExact(days)
        : Math.multiplyExact(days, MILLIS_PER_DAY);
  }

  static long parse(String text, ArrowType.Time type) {
    LocalTime time = LocalTime.parse(withTwoDigitHour(text));
    return count(time.toSecondOfDay(), time.get(NANO_OF_SECOND), type.getUnit());
  }

  static long parse(String text, ArrowType.Timestamp type) {
    Moment moment = Moment.parse(text);
    LocalDateTime local = moment.local();
    long seconds = local.toEpochSecond(offsetOf(moment, type.getTimezone()));
    return count(seconds, local.get(NANO_OF_SECOND), type.getUnit());
  }

  /** Spreadsheets write 9:30 for 09:30. */
  private static String withTwoDigitHour(String time) {
    return time.indexOf(':') == 1 ? "0" + time : time;
  }

  private static ZoneOffset offsetOf(Moment moment, @Nullable String zone) {
    ZoneOffset given = moment.offset();
    if (zone == null) {
      // Rerun's timelines have no zone, and mean UTC.
      if (given != null && !given.equals(ZoneOffset.UTC)) {
        throw new DateTimeException("The column cannot keep an offset.");
      }
      return ZoneOffset.UTC;
    }
    if (given != null) {
      return given;
    }
    List<ZoneOffset> possible = ZoneId.of(zone).getRules().getValidOffsets(moment.local());
    if (possible.size() != 1) {
      throw new DateTimeException("The clocks changed at this time.");
    }
    return possible.get(0);
  }

  private static long count(long seconds, int nanos, TimeUnit unit) {
    long step = nanosIn(unit);
    if (nanos % step != 0) {
      throw new ArithmeticException("The time is finer than its column.");
    }
    // The least timestamp's whole seconds alone overflow a long.
    return BigInteger.valueOf(seconds)
        .multiply(BigInteger.valueOf(NANOS_PER_SECOND / step))
        .add(BigInteger.valueOf(nanos / step))
        .longValueExact();
  }

  private static long nanosIn(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> NANOS_PER_SECOND;
      case MILLISECOND -> 1_000_000;
      case MICROSECOND -> 1_000;
      case NANOSECOND -> 1;
    };
  }
}
