package io.sediment.formats.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Parses text into a vector whose values have no parts, exactly or not at all.
 *
 * @param wanted what the vector takes, for a refusal
 */
record ScalarParser(String wanted, Setter setter) {
  interface Setter {
    void set(int row, String text);
  }

  void parse(int row, String text) {
    try {
      setter.set(row, text);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException unfit) {
      throw new BadValue(wanted, text);
    }
  }

  static ScalarParser of(FieldVector vector) {
    ArrowType type = vector.getField().getType();
    return switch (type.getTypeID()) {
      case Utf8, LargeUtf8, Utf8View ->
          new ScalarParser(
              "Unicode text",
              (row, text) -> ((VariableWidthFieldVector) vector).setSafe(row, encode(text)));
      case Binary, LargeBinary, BinaryView ->
          new ScalarParser(
              "bytes in Base64",
              (row, text) -> ((VariableWidthFieldVector) vector).setSafe(row, decode(text)));
      case FixedSizeBinary -> fixedBytes((FixedSizeBinaryVector) vector);
      case Bool ->
          new ScalarParser(
              "true or false", (row, text) -> ((BitVector) vector).setSafe(row, bit(text)));
      case Int -> integers((BaseIntVector) vector, (ArrowType.Int) type);
      case FloatingPoint -> floats(vector, (ArrowType.FloatingPoint) type);
      case Decimal -> decimals(vector, (ArrowType.Decimal) type);
      case Duration ->
          counts(
              "a whole number of " + plural(((ArrowType.Duration) type).getUnit()),
              vector,
              text -> Numbers.integer(text, Long.SIZE, true));
      case Date ->
          counts(
              "a date such as 2024-01-31",
              vector,
              text -> Times.parse(text, (ArrowType.Date) type));
      case Time ->
          counts(
              "a time such as 09:30:00, in whole " + plural(((ArrowType.Time) type).getUnit()),
              vector,
              text -> Times.parse(text, (ArrowType.Time) type));
      case Timestamp -> timestamps(vector, (ArrowType.Timestamp) type);
      default ->
          new ScalarParser(
              "only nulls from text, as its type is " + type,
              (row, text) -> {
                throw new IllegalArgumentException();
              });
    };
  }

  private static byte[] encode(String text) {
    // Throws on half a surrogate pair, which getBytes would turn into a question mark.
    int unused = Utf8.encodedLength(text);
    return text.getBytes(UTF_8);
  }

  private static byte[] decode(String text) {
    return Base64.getDecoder().decode(text);
  }

  private static ScalarParser fixedBytes(FixedSizeBinaryVector vector) {
    return new ScalarParser(
        vector.getByteWidth() + " bytes in Base64",
        (row, text) -> {
          byte[] bytes = decode(text);
          if (bytes.length != vector.getByteWidth()) {
            throw new IllegalArgumentException();
          }
          vector.setSafe(row, bytes);
        });
  }

  private static int bit(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> 1;
      case "false", "0" -> 0;
      default -> throw new IllegalArgumentException();
    };
  }

  private static ScalarParser integers(BaseIntVector vector, ArrowType.Int type) {
    boolean signed = type.getIsSigned();
    BigInteger end = BigInteger.ONE.shiftLeft(type.getBitWidth() - (signed ? 1 : 0));
    String range =
        signed && type.getBitWidth() == Long.SIZE
            ? " of 64 bits"
            : " from " + (signed ? end.negate() : 0) + " to " + end.subtract(BigInteger.ONE);
    return new ScalarParser(
        "a whole number" + range,
        (row, text) ->
            vector.setWithPossibleTruncate(row, Numbers.integer(text, type.getBitWidth(), signed)));
  }

  private static ScalarParser floats(FieldVector vector, ArrowType.FloatingPoint type) {
    return switch (type.getPrecision()) {
      case HALF ->
          new ScalarParser(
              "a number within the range of float16",
              (row, text) ->
                  ((Float2Vector) vector).setSafe(row, Numbers.float16(Numbers.float32(text))));
      case SINGLE ->
          new ScalarParser(
              "a number such as -1234.5, within the range of float32",
              (row, text) -> ((Float4Vector) vector).setSafe(row, Numbers.float32(text)));
      case DOUBLE ->
          new ScalarParser(
              "a number such as -1234.5",
              (row, text) -> ((Float8Vector) vector).setSafe(row, Numbers.float64(text)));
    };
  }

  private static ScalarParser decimals(FieldVector vector, ArrowType.Decimal type) {
    return new ScalarParser(
        "a number of up to %d digits, %d of them after the point"
            .formatted(type.getPrecision(), type.getScale()),
        vector instanceof DecimalVector narrow
            ? (row, text) -> narrow.setSafe(row, Numbers.decimal(text, type))
            : (row, text) -> ((Decimal256Vector) vector).setSafe(row, Numbers.decimal(text, type)));
  }

  private static ScalarParser timestamps(FieldVector vector, ArrowType.Timestamp type) {
    String example = "2024-01-31T09:30:00" + (type.getTimezone() == null ? "" : "+01:00");
    return counts(
        "a time such as " + example + ", in whole " + plural(type.getUnit()),
        vector,
        text -> Times.parse(text, type));
  }

  private static ScalarParser counts(
      String wanted, FieldVector vector, ToLongFunction<String> parser) {
    BaseFixedWidthVector fixed = (BaseFixedWidthVector) vector;
    return new ScalarParser(
        wanted,
        (row, text) -> {
          long count = parser.applyAsLong(text);
          fixed.setIndexDefined(row);
          if (fixed.getTypeWidth() == Long.BYTES) {
            fixed.getDataBuffer().setLong((long) row * Long.BYTES, count);
          } else {
            fixed.getDataBuffer().setInt((long) row * Integer.BYTES, (int) count);
          }
        });
  }

  private static String plural(TimeUnit unit) {
    return unit.name().toLowerCase(Locale.ROOT) + "s";
  }
}
