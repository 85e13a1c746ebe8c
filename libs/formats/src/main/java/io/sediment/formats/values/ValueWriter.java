package io.sediment.formats.values;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.UnionVector;

/** Writes a vector's values as JSON. */
public interface ValueWriter {
  void write(int row, JsonGenerator json) throws IOException;

  static ValueWriter of(FieldVector vector) {
    ValueWriter present = present(vector);
    return (row, json) -> {
      if (vector.isNull(row)) {
        json.writeNull();
      } else {
        present.write(row, json);
      }
    };
  }

  /** Writes one value of each vector, as an object. */
  static ValueWriter object(List<FieldVector> vectors) {
    SerializedString[] names =
        vectors.stream()
            .map(vector -> new SerializedString(vector.getName()))
            .toArray(SerializedString[]::new);
    ValueWriter[] values = vectors.stream().map(ValueWriter::of).toArray(ValueWriter[]::new);
    return (row, json) -> {
      json.writeStartObject();
      for (int i = 0; i < values.length; i++) {
        json.writeFieldName(names[i]);
        values[i].write(row, json);
      }
      json.writeEndObject();
    };
  }

  /** Prints the values that are not null as a cell holds them: bare, or as JSON if nested. */
  static IntFunction<String> text(FieldVector vector) {
    if (!vector.getField().getType().isComplex()) {
      return ScalarPrinter.of(vector);
    }
    ValueWriter value = present(vector);
    return row -> {
      try {
        return Json.text(json -> value.write(row, json));
      } catch (IOException impossible) {
        throw new UncheckedIOException(impossible);
      }
    };
  }

  private static ValueWriter present(FieldVector vector) {
    return switch (vector.getField().getType().getTypeID()) {
      case Struct -> object(vector.getChildrenFromFields());
      case List, FixedSizeList -> {
        BaseListVector list = (BaseListVector) vector;
        yield array(vector, list::getElementStartIndex, list::getElementEndIndex);
      }
      case LargeList -> {
        LargeListVector list = (LargeListVector) vector;
        yield array(
            vector,
            row -> Math.toIntExact(list.getElementStartIndex(row)),
            row -> Math.toIntExact(list.getElementEndIndex(row)));
      }
      case Map -> map((MapVector) vector);
      case Union ->
          vector instanceof DenseUnionVector dense
              ? union(
                  row -> (FieldVector) dense.getVectorByType(dense.getTypeId(row)),
                  dense::getOffset)
              : union(row -> (FieldVector) ((UnionVector) vector).getVector(row), row -> row);
      case Bool -> (row, json) -> json.writeBoolean(((BitVector) vector).get(row) != 0);
      case Utf8, LargeUtf8, Utf8View ->
          (row, json) -> {
            byte[] utf8 = ((VariableWidthFieldVector) vector).get(row);
            json.writeUTF8String(utf8, 0, utf8.length);
          };
      case Binary, LargeBinary, BinaryView, FixedSizeBinary ->
          (row, json) -> json.writeBinary((byte[]) vector.getObject(row));
      case Int, Decimal, Duration -> {
        IntFunction<String> digits = ScalarPrinter.of(vector);
        yield (row, json) -> json.writeNumber(digits.apply(row));
      }
      case FloatingPoint -> floats(vector);
      default -> {
        IntFunction<String> text = ScalarPrinter.of(vector);
        yield (row, json) -> json.writeString(text.apply(row));
      }
    };
  }

  /** JSON has no number for NaN or an infinity, so those are strings. */
  private static ValueWriter floats(FieldVector vector) {
    IntFunction<String> digits = ScalarPrinter.of(vector);
    return (row, json) -> {
      if (Double.isFinite(((FloatingPointVector) vector).getValueAsDouble(row))) {
        json.writeNumber(digits.apply(row));
      } else {
        json.writeString(digits.apply(row));
      }
    };
  }

  private static ValueWriter array(FieldVector list, IntUnaryOperator start, IntUnaryOperator end) {
    ValueWriter item = of(list.getChildrenFromFields().get(0));
    return (row, json) -> {
      json.writeStartArray();
      for (int i = start.applyAsInt(row), stop = end.applyAsInt(row); i < stop; i++) {
        item.write(i, json);
      }
      json.writeEndArray();
    };
  }

  private static ValueWriter map(MapVector map) {
    List<FieldVector> entry = map.getDataVector().getChildrenFromFields();
    IntFunction<String> key = text(entry.get(0));
    ValueWriter value = of(entry.get(1));
    return (row, json) -> {
      json.writeStartObject();
      for (int i = map.getElementStartIndex(row); i < map.getElementEndIndex(row); i++) {
        json.writeFieldName(key.apply(i));
        value.write(i, json);
      }
      json.writeEndObject();
    };
  }

  /** A union's value is an object with the one member that is set. */
  private static ValueWriter union(IntFunction<FieldVector> member, IntUnaryOperator position) {
    IdentityHashMap<FieldVector, ValueWriter> writers = new IdentityHashMap<>();
    return (row, json) ->
        writers
            .computeIfAbsent(member.apply(row), vector -> object(List.of(vector)))
            .write(position.applyAsInt(row), json);
  }
}
