package io.sediment.tables;

import com.google.common.base.Ascii;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.sediment.rows.DataException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.ArrowBufPointer;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ElementAddressableVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.Text;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a batch's rows, as 128 bits each: the value itself if it is one number, else a hash
 * too wide for two keys to share.
 */
final class Keys {
  private final List<FieldVector> columns;
  private final long[] bits;
  private final BitSet nulls = new BitSet();

  /** One row's key, for use in a map. */
  record Key(long high, long low) {}

  Keys(VectorSchemaRoot batch, List<String> key) {
    columns = key.stream().map(batch::getVector).toList();
    int rows = batch.getRowCount();
    bits = new long[2 * rows];
    for (FieldVector column : columns) {
      if (column.getNullCount() > 0) {
        IntStream.range(0, rows).filter(column::isNull).forEach(nulls::set);
      }
    }
    var cell = new ArrowBufPointer();
    for (int row = nulls.nextClearBit(0); row < rows; row = nulls.nextClearBit(row + 1)) {
      if (columns.size() == 1 && columns.get(0) instanceof BaseIntVector numbers) {
        bits[2 * row + 1] = numbers.getValueAsLong(row);
      } else {
        ByteBuffer hash = ByteBuffer.wrap(hash(row, cell).asBytes());
        bits[2 * row] = hash.getLong();
        bits[2 * row + 1] = hash.getLong();
      }
    }
  }

  /** Of keys that were put aside as pairs of numbers. */
  Keys(long[] bits) {
    this.columns = List.of();
    this.bits = bits;
  }

  int size() {
    return bits.length / 2;
  }

  boolean isNull(int row) {
    return nulls.get(row);
  }

  long high(int row) {
    return bits[2 * row];
  }

  long low(int row) {
    return bits[2 * row + 1];
  }

  Key key(int row) {
    return new Key(high(row), low(row));
  }

  /** The rows before this batch are counted in the message. */
  void refuseNulls(long rowsBefore) {
    int row = nulls.nextSetBit(0);
    if (row >= 0) {
      FieldVector column =
          columns.stream().filter(each -> each.isNull(row)).findFirst().orElseThrow();
      throw DataException.invalid(
          "The key column '%s' is null in row %,d, counted from 1.",
          column.getName(), rowsBefore + row + 1);
    }
  }

  String describe(int row) {
    return columns.stream()
        .map(column -> column.getName() + " = " + Ascii.truncate(show(column, row), 200, "…"))
        .collect(Collectors.joining(", "));
  }

  /** A filter that holds for at least the rows with these keys, which an index can answer. */
  @Nullable String filter() {
    List<String> conditions = columns.stream().map(this::among).flatMap(Optional::stream).toList();
    return conditions.isEmpty() ? null : String.join(" AND ", conditions);
  }

  private Optional<String> among(FieldVector column) {
    var literals = new LinkedHashSet<String>();
    for (int row = 0; row < size(); row++) {
      // Lance would read a number beyond 63 bits, or the least of all, as a float.
      if (column instanceof BaseIntVector numbers
          && numbers.getValueAsLong(row) > (column instanceof UInt8Vector ? -1 : Long.MIN_VALUE)) {
        literals.add(show(column, row));
      } else if (column.getObject(row) instanceof Text text) {
        literals.add(Predicates.literal(text.toString()));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(
        Predicates.name(column.getName()) + " IN (" + String.join(",", literals) + ")");
  }

  private static String show(FieldVector column, int row) {
    if (column instanceof BaseIntVector numbers) {
      long value = numbers.getValueAsLong(row);
      return column instanceof UInt8Vector ? Long.toUnsignedString(value) : Long.toString(value);
    }
    Object value = column.getObject(row);
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    return value instanceof Text ? "'" + value + "'" : value.toString();
  }

  private HashCode hash(int row, ArrowBufPointer cell) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (FieldVector column : columns) {
      if (column instanceof BitVector flags) {
        hasher.putInt(flags.get(row));
      } else {
        ((ElementAddressableVector) column).getDataPointer(row, cell);
        int length = (int) cell.getLength();
        hasher.putInt(length).putBytes(cell.getBuf().nioBuffer(cell.getOffset(), length));
      }
    }
    return hasher.hash();
  }
}
