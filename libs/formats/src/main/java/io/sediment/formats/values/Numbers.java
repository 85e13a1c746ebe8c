package io.sediment.formats.values;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Parses numbers. One that does not fit is a {@link NumberFormatException} or an {@link
 * ArithmeticException}; only floats are rounded.
 */
public final class Numbers {
  /** Bounds the work that a text such as 1e999999999 can cause. */
  private static final int MAX_DIGITS = 1000;

  /** Java's parser would also take 1d, 2f and 0x1p3. */
  private static final CharMatcher DECIMAL = CharMatcher.anyOf("0123456789+-.eE").precomputed();

  private static final Map<String, Double> NAMED =
      Map.of(
          "nan", Double.NaN,
          "inf", Double.POSITIVE_INFINITY,
          "infinity", Double.POSITIVE_INFINITY,
          "-inf", Double.NEGATIVE_INFINITY,
          "-infinity", Double.NEGATIVE_INFINITY);

  private Numbers() {}

  /** NaN or an infinity, however it is capitalized; null for any other text. */
  public static @Nullable Double named(String text) {
    return text.length() > "-infinity".length() ? null : NAMED.get(text.toLowerCase(Locale.ROOT));
  }

  /** The number's low 64 bits. */
  static long integer(String text, int bits, boolean signed) {
    Long small = Longs.tryParse(text);
    BigInteger value = small == null ? exact(text).toBigIntegerExact() : BigInteger.valueOf(small);
    if (signed ? value.bitLength() >= bits : value.signum() < 0 || value.bitLength() > bits) {
      throw new ArithmeticException("The number is out of range.");
    }
    return value.longValue();
  }

  static BigDecimal decimal(String text, ArrowType.Decimal type) {
    BigDecimal value = exact(text).setScale(type.getScale(), RoundingMode.UNNECESSARY);
    if (value.precision() > type.getPrecision()) {
      throw new ArithmeticException("The number has too many digits.");
    }
    return value;
  }

  static double float64(String text) {
    return floating(text, digits -> NumberInput.parseDouble(digits, true));
  }

  static float float32(String text) {
    return (float) floating(text, digits -> NumberInput.parseFloat(digits, true));
  }

  static short float16(float value) {
    short bits = Float16.toFloat16(value);
    if (Float.isFinite(value) && Float.isInfinite(Float16.toFloat(bits))) {
      throw new ArithmeticException("The number is out of range.");
    }
    return bits;
  }

  private static double floating(String text, ToDoubleFunction<String> parser) {
    if (!DECIMAL.matchesAllOf(text)) {
      Double named = named(text);
      if (named == null) {
        throw new NumberFormatException();
      }
      return named;
    }
    double value = parser.applyAsDouble(text);
    if (Double.isInfinite(value)) {
      throw new ArithmeticException("The number is out of range.");
    }
    return value;
  }

  private static BigDecimal exact(String text) {
    if (text.length() <= MAX_DIGITS) {
      BigDecimal value = new BigDecimal(text);
      if (Math.abs((long) value.scale()) <= MAX_DIGITS) {
        return value;
      }
    }
    throw new ArithmeticException("The number has too many digits.");
  }
}
