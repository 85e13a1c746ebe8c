package io.sediment.rows;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.BaseEncoding;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.Text;
import org.jspecify.annotations.Nullable;

/** Random schemas, and rows for them as plain Java values. A row is a map of its cells. */
final class Model {
  static final ArrowType INT32 = new ArrowType.Int(32, true);
  static final ArrowType INT64 = new ArrowType.Int(64, true);
  static final ArrowType FLOAT64 = new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);

  private static final List<ArrowType> LEAVES =
      List.of(
          new ArrowType.Null(),
          new ArrowType.Bool(),
          new ArrowType.Int(8, true),
          new ArrowType.Int(16, true),
          INT32,
          INT64,
          FLOAT64,
          new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC"),
          new ArrowType.Decimal(9, 2, 32),
          new ArrowType.Decimal(18, 2, 128),
          new ArrowType.Utf8(),
          new ArrowType.LargeUtf8(),
          new ArrowType.Utf8View(),
          new ArrowType.Binary(),
          new ArrowType.LargeBinary(),
          new ArrowType.BinaryView(),
          new ArrowType.FixedSizeBinary(3));

  /** A union's value. */
  record Member(int position, @Nullable Object value) {}

  private final Random random;
  private long dictionaries;

  Model(Random random) {
    this.random = random;
  }

  static Field field(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.nullable(type), List.of(children));
  }

  static Field required(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.notNullable(type), List.of(children));
  }

  static Schema schema(Field... fields) {
    return new Schema(List.of(fields));
  }

  /** The rows of one column. */
  static List<Object> column(String name, @Nullable Object... cells) {
    return Stream.of(cells).<Object>map(cell -> Collections.singletonMap(name, cell)).toList();
  }

  Schema randomSchema() {
    return schema(fields(1 + random.nextInt(3), 3));
  }

  List<Object> rows(Schema schema, int count) {
    return Stream.<Object>generate(() -> cells(schema.getFields())).limit(count).toList();
  }

  /** Reads with Arrow's own accessors, and closes the rows. */
  static List<Object> drain(Rows rows) {
    List<Object> all = new ArrayList<>();
    try (rows) {
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        assertThat(batch.getSchema()).isEqualTo(rows.schema());
        all.addAll(read(batch));
      }
    }
    return all;
  }

  static List<Object> read(VectorSchemaRoot batch) {
    List<Object> rows = new ArrayList<>();
    for (int i = 0; i < batch.getRowCount(); i++) {
      Map<String, Object> row = new HashMap<>();
      for (FieldVector column : batch.getFieldVectors()) {
        assertThat(column.getValueCount()).isEqualTo(batch.getRowCount());
        row.put(column.getName(), column.getObject(i));
      }
      rows.add(comparable(row));
    }
    return rows;
  }

  static List<Object> expected(List<Object> rows) {
    return rows.stream().map(Model::comparable).toList();
  }

  /** The value, without what its type or layout adds. */
  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof Member member) {
      return comparable(member.value());
    }
    if (value instanceof Map<?, ?> struct) {
      Map<Object, Object> cells = new HashMap<>();
      struct.forEach((name, cell) -> cells.compute(name, (same, none) -> comparable(cell)));
      return cells;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Model::comparable).toList();
    }
    if (value instanceof Double real && !Double.isFinite(real)) {
      return real;
    }
    if (value instanceof Number number) {
      return new BigDecimal(number.toString()).stripTrailingZeros();
    }
    if (value instanceof byte[] bytes) {
      return BaseEncoding.base16().encode(bytes);
    }
    return value instanceof Text ? value.toString() : value;
  }

  private Field[] fields(int count, int depth) {
    return IntStream.range(0, count).mapToObj(i -> any("f" + i, depth)).toArray(Field[]::new);
  }

  private Field any(String name, int depth) {
    Field field = depth == 0 || random.nextInt(3) == 0 ? leaf(name) : nested(name, depth - 1);
    if (random.nextInt(8) > 0) {
      return field;
    }
    var encoding = new DictionaryEncoding(dictionaries++, false, new ArrowType.Int(16, false));
    return new Field(name, new FieldType(true, field.getType(), encoding), field.getChildren());
  }

  private Field leaf(String name) {
    return field(name, LEAVES.get(random.nextInt(LEAVES.size())));
  }

  private Field nested(String name, int depth) {
    return switch (random.nextInt(9)) {
      case 0 -> field(name, new ArrowType.List(), any("item", depth));
      case 1 -> field(name, new ArrowType.LargeList(), any("element", depth));
      case 2 -> field(name, new ArrowType.ListView(), any("item", depth));
      case 3 -> field(name, new ArrowType.FixedSizeList(1 + random.nextInt(3)), any("item", depth));
      case 4 ->
          field(
              name,
              new ArrowType.Union(
                  random.nextBoolean() ? UnionMode.Dense : UnionMode.Sparse, new int[] {7, 3}),
              fields(2, depth));
      case 5 ->
          field(name, new ArrowType.RunEndEncoded(), required("ends", INT32), any("values", depth));
      case 6 ->
          field(
              name,
              new ArrowType.Map(false),
              required(
                  "entries",
                  new ArrowType.Struct(),
                  required("key", new ArrowType.Utf8()),
                  any("value", depth)));
      default -> field(name, new ArrowType.Struct(), fields(random.nextInt(4), depth));
    };
  }

  private Map<String, Object> cells(List<Field> fields) {
    Map<String, Object> cells = new HashMap<>();
    fields.forEach(field -> cells.put(field.getName(), value(field)));
    return cells;
  }

  private @Nullable Object value(Field field) {
    return field.isNullable() && random.nextInt(5) == 0 ? null : present(field);
  }

  @Nullable Object present(Field field) {
    ArrowType type = field.getType();
    List<Field> children = field.getChildren();
    return switch (type.getTypeID()) {
      case Bool -> random.nextBoolean();
      case Int -> random.nextLong() >> Math.max(20, 64 - ((ArrowType.Int) type).getBitWidth());
      case Timestamp -> (long) random.nextInt();
      case FloatingPoint -> random.nextGaussian();
      case Decimal -> BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, 2);
      case Utf8, LargeUtf8, Utf8View ->
          "aé€😀".repeat(random.nextInt(3)) + "xy".repeat(random.nextInt(2));
      case Binary, LargeBinary, BinaryView -> bytes(random.nextInt(20));
      case FixedSizeBinary -> bytes(((ArrowType.FixedSizeBinary) type).getByteWidth());
      case List, LargeList, ListView, Map -> items(children.get(0), random.nextInt(4));
      case FixedSizeList -> items(children.get(0), ((ArrowType.FixedSizeList) type).getListSize());
      case Struct -> cells(children);
      case RunEndEncoded -> value(children.get(1));
      case Union -> {
        int position = random.nextInt(children.size());
        yield new Member(position, value(children.get(position)));
      }
      default -> null;
    };
  }

  private List<Object> items(Field item, int count) {
    return Stream.generate(() -> value(item)).limit(count).toList();
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
