package io.sediment.rows;

import com.google.common.primitives.Bytes;
import java.math.BigInteger;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Arrow's decimals, which are little-endian integers with a scale. */
final class Decimals {
  private Decimals() {}

  static boolean isPossible(ArrowType.Decimal type) {
    int maxDigits = (int) ((type.getBitWidth() - 1) * Math.log10(2));
    return type.getPrecision() > 0
        && type.getPrecision() <= maxDigits
        && type.getScale() == (byte) type.getScale();
  }

  /** Null unless the target has as many digits on each side of the point. */
  static Widenings.@Nullable Conversion widening(ArrowType.Decimal from, ArrowType.Decimal to) {
    int shift = to.getScale() - from.getScale();
    if (shift < 0 || to.getPrecision() < from.getPrecision() + shift) {
      return null;
    }
    BigInteger factor = BigInteger.TEN.pow(shift);
    int width = to.getBitWidth() / Byte.SIZE;
    return (array, i, out) -> {
      byte[] bytes = new byte[array.shape().width()];
      array.data().getBytes(array.offset(i), bytes);
      Bytes.reverse(bytes);
      BigInteger value = new BigInteger(bytes).multiply(factor);
      for (int word = 0; word < width; word += Long.BYTES) {
        out.setLong((long) i * width + word, value.shiftRight(word * Byte.SIZE).longValue());
      }
      return value.bitLength() < to.getBitWidth();
    };
  }
}
