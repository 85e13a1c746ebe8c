package io.sediment.query.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** One column of a reply, and how a row gives its value. A row that gives null leaves it null. */
public record Column<R>(Field field, Writer<R> writer) {
  public static final ArrowType INT64 = new ArrowType.Int(64, true);
  public static final ArrowType UINT64 = new ArrowType.Int(64, false);
  public static final ArrowType TIMESTAMP = new ArrowType.Timestamp(TimeUnit.NANOSECOND, null);

  @FunctionalInterface
  public interface Writer<R> {
    void write(FieldVector vector, int index, R row);
  }

  @FunctionalInterface
  public interface Getter<R, V> {
    @Nullable V get(R row);
  }

  public static <R> Column<R> text(String name, Getter<R, String> value) {
    return bytes(
        name,
        ArrowType.Utf8.INSTANCE,
        row -> {
          String text = value.get(row);
          return text == null ? null : text.getBytes(UTF_8);
        });
  }

  /** For strings and binaries, and for any type of a fixed width, little-endian. */
  public static <R> Column<R> bytes(String name, ArrowType type, Getter<R, byte[]> value) {
    return of(
        name,
        type,
        (vector, index, row) -> {
          byte[] bytes = value.get(row);
          if (bytes != null && vector instanceof BaseVariableWidthVector strings) {
            strings.setSafe(index, bytes);
          } else if (bytes != null) {
            ((BaseFixedWidthVector) vector).setIndexDefined(index);
            vector.getDataBuffer().setBytes((long) index * bytes.length, bytes);
          }
        });
  }

  /** For any type that is 64 bits wide. */
  public static <R> Column<R> number(String name, ArrowType type, Getter<R, Long> value) {
    return of(
        name,
        type,
        (vector, index, row) -> {
          Long number = value.get(row);
          if (number != null) {
            ((BaseFixedWidthVector) vector).setIndexDefined(index);
            vector.getDataBuffer().setLong((long) index * Long.BYTES, number);
          }
        });
  }

  public static <R> Column<R> flag(String name, Predicate<R> value) {
    return of(
        name,
        ArrowType.Bool.INSTANCE,
        (vector, index, row) -> ((BitVector) vector).set(index, value.test(row) ? 1 : 0));
  }

  public static <R> Column<R> texts(String name, Function<R, List<String>> values) {
    var item = Field.notNullable("item", ArrowType.Utf8.INSTANCE);
    return new Column<>(
        new Field(name, FieldType.notNullable(ArrowType.List.INSTANCE), List.of(item)),
        (vector, index, row) -> {
          var list = (ListVector) vector;
          List<String> texts = values.apply(row);
          int position = list.startNewValue(index);
          for (String text : texts) {
            ((VarCharVector) list.getDataVector()).setSafe(position++, text.getBytes(UTF_8));
          }
          list.endValue(index, texts.size());
        });
  }

  public Column<R> nullable() {
    return retyped(new FieldType(true, field.getType(), null, field.getMetadata()));
  }

  public Column<R> with(Map<String, String> metadata) {
    return retyped(new FieldType(field.isNullable(), field.getType(), null, metadata));
  }

  /** Makes a nullable column of a dictionary with this id. The writer still gives plain values. */
  public Column<R> dictionary(long id) {
    return retyped(new FieldType(true, field.getType(), new DictionaryEncoding(id, false, null)));
  }

  public String name() {
    return field.getName();
  }

  private Column<R> retyped(FieldType type) {
    return new Column<>(new Field(field.getName(), type, field.getChildren()), writer);
  }

  private static <R> Column<R> of(String name, ArrowType type, Writer<R> writer) {
    return new Column<>(Field.notNullable(name, type), writer);
  }
}
