package io.sediment.rows;

import com.google.common.math.LongMath;
import io.sediment.rrd.Fields;
import io.sediment.rrd.Sorbet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** The casts between numbers, and between times, that keep every value. */
final class Widenings {
  private static final int FLOAT_DIGITS = 24;
  private static final long MILLISECONDS_IN_DAY = 86_400_000;

  private Widenings() {}

  /** Writes one value to the target, and says whether it is the same there. */
  interface Conversion {
    boolean convert(Array from, int i, ArrowBuf to);
  }

  /** Null if there is no such cast. */
  static @Nullable Cast between(Shape from, Shape to, String path) {
    if (from.type() instanceof ArrowType.Timestamp source
        && to.type() instanceof ArrowType.Timestamp target) {
      if (isZoned(source) != isZoned(target)) {
        return null;
      }
      if (source.getUnit() == target.getUnit()) {
        return Casts.shared(to);
      }
    }
    Conversion conversion = conversion(from.type(), to.type(), to.width());
    if (conversion == null) {
      return null;
    }
    String fault =
        "has a value that %s cannot hold exactly. Round it, or use another type."
            .formatted(Sorbet.describe(to.field()));
    return (array, origins, scope) -> {
      ArrowBuf values = scope.allocate((long) array.length() * to.width());
      for (int i = 0; i < array.length(); i++) {
        if (!conversion.convert(array, i, values) && !array.isNull(i)) {
          origins.refuse(i, path, fault);
        }
      }
      return new Array(to, array.length(), array.validity(), List.of(values), List.of());
    };
  }

  private static @Nullable Conversion conversion(ArrowType from, ArrowType to, int width) {
    if (from instanceof ArrowType.Int source && to instanceof ArrowType.FloatingPoint) {
      return integerToFloat(source, width);
    }
    if (from.getTypeID() != to.getTypeID()) {
      return null;
    }
    boolean wider = width > Fields.byteWidth(from);
    return switch (to.getTypeID()) {
      case Int ->
          wider && (((ArrowType.Int) to).getIsSigned() || !((ArrowType.Int) from).getIsSigned())
              ? scaled(1, width)
              : null;
      case FloatingPoint ->
          wider ? (array, i, out) -> setFloat(out, width, i, real(array, i)) : null;
      case Decimal -> Decimals.widening((ArrowType.Decimal) from, (ArrowType.Decimal) to);
      case Date -> wider ? scaled(MILLISECONDS_IN_DAY, width) : null;
      case Time, Timestamp, Duration -> {
        int steps = unit(to).getFlatbufID() - unit(from).getFlatbufID();
        yield steps > 0 ? scaled(LongMath.pow(1000, steps), width) : null;
      }
      default -> null;
    };
  }

  private static Conversion scaled(long factor, int width) {
    long max = (-1L >>> (Long.SIZE - width * Byte.SIZE + 1)) / factor;
    return (array, i, out) -> {
      long value = array.integer(i);
      Integers.set(out, width, i, value * factor);
      return value >= -max && value <= max;
    };
  }

  private static @Nullable Conversion integerToFloat(ArrowType.Int from, int width) {
    if (width < Float.BYTES || (width == Float.BYTES && from.getBitWidth() > FLOAT_DIGITS)) {
      return null;
    }
    return (array, i, out) -> {
      long value = array.integer(i);
      boolean aboveLongs = value < 0 && !from.getIsSigned();
      long magnitude = aboveLongs ? value : Math.abs(value);
      int digits =
          Long.SIZE - Long.numberOfLeadingZeros(magnitude) - Long.numberOfTrailingZeros(magnitude);
      return setFloat(out, width, i, aboveLongs ? 2.0 * (value >>> 1) : (double) value)
          && digits <= 53;
    };
  }

  private static double real(Array array, int i) {
    return array.shape().width() == Float.BYTES
        ? array.data().getFloat(array.offset(i))
        : Float16.toFloat(array.data().getShort(array.offset(i)));
  }

  private static boolean setFloat(ArrowBuf out, int width, int i, double value) {
    if (width == Float.BYTES) {
      out.setFloat((long) i * width, (float) value);
    } else {
      out.setDouble((long) i * width, value);
    }
    return true;
  }

  private static boolean isZoned(ArrowType.Timestamp type) {
    return type.getTimezone() != null && !type.getTimezone().isEmpty();
  }

  private static TimeUnit unit(ArrowType type) {
    if (type instanceof ArrowType.Time time) {
      return time.getUnit();
    }
    return type instanceof ArrowType.Timestamp timestamp
        ? timestamp.getUnit()
        : ((ArrowType.Duration) type).getUnit();
  }
}
