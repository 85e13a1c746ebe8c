package io.sediment.formats.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.sediment.rows.DataException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Prints the values that have no parts, in the form that {@link ScalarParser} reads back. */
final class ScalarPrinter {
  private ScalarPrinter() {}

  /** A function from the index of a value that is not null to its text. */
  static IntFunction<String> of(FieldVector vector) {
    ArrowType type = vector.getField().getType();
    return switch (type.getTypeID()) {
      case Utf8, LargeUtf8, Utf8View ->
          row -> new String(((VariableWidthFieldVector) vector).get(row), UTF_8);
      case Binary, LargeBinary, BinaryView, FixedSizeBinary ->
          row -> Base64.getEncoder().encodeToString((byte[]) vector.getObject(row));
      case Int ->
          vector instanceof UInt8Vector unsigned
              ? row -> Long.toUnsignedString(unsigned.get(row))
              : row -> Long.toString(((BaseIntVector) vector).getValueAsLong(row));
      case FloatingPoint ->
          vector instanceof Float8Vector doubles
              ? row -> NumberOutput.toString(doubles.get(row), true)
              : row ->
                  NumberOutput.toString(
                      (float) ((FloatingPointVector) vector).getValueAsDouble(row), true);
      case Decimal -> row -> ((BigDecimal) vector.getObject(row)).toPlainString();
      case Duration -> counts(vector, Long::toString);
      case Date -> counts(vector, count -> Times.print(count, (ArrowType.Date) type));
      case Time -> counts(vector, count -> Times.print(count, (ArrowType.Time) type));
      case Timestamp -> counts(vector, count -> Times.print(count, (ArrowType.Timestamp) type));
      case Interval ->
          row ->
              vector.getObject(row) instanceof PeriodDuration interval
                  ? interval.toISO8601IntervalString()
                  : Objects.toString(vector.getObject(row));
      case Bool, Null -> row -> Objects.toString(vector.getObject(row));
      default ->
          throw DataException.invalid(
              "Column '%s' is of type %s, which has no text form. Ask for Arrow.",
              vector.getName(), type);
    };
  }

  private static IntFunction<String> counts(FieldVector vector, LongFunction<String> printer) {
    boolean wide = ((BaseFixedWidthVector) vector).getTypeWidth() == Long.BYTES;
    return row -> {
      try {
        return printer.apply(
            wide
                ? vector.getDataBuffer().getLong((long) row * Long.BYTES)
                : vector.getDataBuffer().getInt((long) row * Integer.BYTES));
      } catch (DateTimeException outOfRange) {
        throw DataException.invalid(
            "Column '%s' holds a time that no calendar or clock can show. Ask for Arrow.",
            vector.getName());
      }
    };
  }
}
