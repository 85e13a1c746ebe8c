package io.sediment.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Seeded rows of every type that a table holds, with the texts that trouble CSV. */
final class RandomRows {
  private static final List<String> FRAGMENTS =
      List.of(
          "", " ", "a", "007", "1,5", "-3", "=1+1", "'", "@x", "+", "\"", ",", ";", "|", "\t", "\n",
          "\r\n", "\r", "\\", "\0", "é", "😀", "\u00a0", "\u2003", "null", "NaN", "#", "[1]");
  private static final List<ArrowType> SCALARS = scalars();

  private final Random random;

  RandomRows(long seed) {
    random = new Random(seed);
  }

  /** Begins with a number, as CSV cannot tell null from empty in a row that has nothing else. */
  Schema schema() {
    List<Field> fields =
        new ArrayList<>(List.of(Field.nullable("id", new ArrowType.Int(32, true))));
    for (int i = random.nextInt(12); i > 0; i--) {
      fields.add(field(text().replace("\0", "") + "c" + i, 2));
    }
    return new Schema(fields);
  }

  Rows rows(Schema schema, BufferAllocator allocator) {
    Supplier<Rows> batch =
        () -> {
          VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator);
          root.allocateNew();
          int count = 1 + random.nextInt(30);
          root.getFieldVectors().forEach(vector -> fill(vector, 0, count));
          root.setRowCount(count);
          return Streams.of(root);
        };
    return Streams.concat(schema, List.of(batch, batch).iterator());
  }

  private static List<ArrowType> scalars() {
    List<ArrowType> types = new ArrayList<>();
    for (int bits = 8; bits <= 64; bits *= 2) {
      types.addAll(List.of(new ArrowType.Int(bits, true), new ArrowType.Int(bits, false)));
    }
    Stream.of(FloatingPointPrecision.values())
        .map(ArrowType.FloatingPoint::new)
        .forEach(types::add);
    Stream.of(DateUnit.values()).map(ArrowType.Date::new).forEach(types::add);
    for (TimeUnit unit : TimeUnit.values()) {
      types.add(new ArrowType.Duration(unit));
      types.add(new ArrowType.Timestamp(unit, null));
      types.add(new ArrowType.Timestamp(unit, "Europe/Oslo"));
      types.add(new ArrowType.Time(unit, unit.compareTo(TimeUnit.MICROSECOND) < 0 ? 32 : 64));
    }
    types.addAll(
        List.of(
            ArrowType.Bool.INSTANCE,
            ArrowType.Null.INSTANCE,
            ArrowType.Utf8.INSTANCE,
            ArrowType.Utf8.INSTANCE,
            ArrowType.Utf8.INSTANCE,
            ArrowType.LargeUtf8.INSTANCE,
            ArrowType.Binary.INSTANCE,
            ArrowType.LargeBinary.INSTANCE,
            new ArrowType.FixedSizeBinary(5),
            new ArrowType.Decimal(20, 3, 128),
            new ArrowType.Decimal(20, 0, 256),
            new ArrowType.Decimal(50, 10, 256)));
    return types;
  }

  private Field field(String name, int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(12)) {
      case 0 -> nested(name, ArrowType.List.INSTANCE, field("item", depth - 1));
      case 1 -> nested(name, ArrowType.LargeList.INSTANCE, field("item", depth - 1));
      case 2 -> nested(name, new ArrowType.FixedSizeList(3), field("item", depth - 1));
      case 3 -> nested(name, ArrowType.Struct.INSTANCE, field("x", depth - 1), field("y z", 0));
      case 4 ->
          nested(
              name,
              new ArrowType.Map(false),
              new Field(
                  "entries",
                  FieldType.notNullable(ArrowType.Struct.INSTANCE),
                  List.of(
                      Field.notNullable("key", ArrowType.Utf8.INSTANCE),
                      field("value", depth - 1))));
      default -> Field.nullable(name, SCALARS.get(random.nextInt(SCALARS.size())));
    };
  }

  private static Field nested(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.nullable(type), List.of(children));
  }

  private void fill(FieldVector vector, int first, int count) {
    for (int row = first; row < first + count; row++) {
      if (random.nextInt(5) > 0) {
        set(vector, row);
      }
    }
  }

  private void set(FieldVector vector, int row) {
    List<FieldVector> children = vector.getChildrenFromFields();
    int count = random.nextInt(4);
    if (vector instanceof MapVector map) {
      StructVector entry = (StructVector) children.get(0);
      int first = map.startNewValue(row);
      for (int i = first; i < first + count; i++) {
        entry.setIndexDefined(i);
        ((VarCharVector) entry.getChild("key")).setSafe(i, (text() + "k" + i).getBytes(UTF_8));
      }
      fill(entry.getChild("value"), first, count);
      map.endValue(row, count);
    } else if (vector instanceof ListVector list) {
      fill(children.get(0), list.startNewValue(row), count);
      list.endValue(row, count);
    } else if (vector instanceof LargeListVector list) {
      fill(children.get(0), (int) list.startNewValue(row), count);
      list.endValue(row, count);
    } else if (vector instanceof FixedSizeListVector list) {
      fill(children.get(0), list.startNewValue(row), list.getListSize());
    } else if (vector instanceof StructVector struct) {
      struct.setIndexDefined(row);
      children.forEach(child -> fill(child, row, 1));
    } else {
      setScalar(vector, row);
    }
  }

  private void setScalar(FieldVector vector, int row) {
    ArrowType type = vector.getField().getType();
    if (vector instanceof VariableWidthFieldVector bytes) {
      bytes.setSafe(row, text().getBytes(UTF_8));
    } else if (vector instanceof BitVector bits) {
      bits.setSafe(row, random.nextInt(2));
    } else if (vector instanceof DecimalVector decimals) {
      decimals.setSafe(row, decimal((ArrowType.Decimal) type));
    } else if (vector instanceof Decimal256Vector decimals) {
      decimals.setSafe(row, decimal((ArrowType.Decimal) type));
    } else if (vector instanceof BaseFixedWidthVector fixed) {
      fixed.setIndexDefined(row);
      long bits = bits(type);
      for (int i = 0; i < fixed.getTypeWidth(); i++) {
        fixed
            .getDataBuffer()
            .setByte((long) row * fixed.getTypeWidth() + i, (byte) (bits >> (8 * i)));
      }
    }
  }

  private long bits(ArrowType type) {
    if (type instanceof ArrowType.Date date) {
      return random.nextLong(-999_999, 999_999) * (date.getUnit() == DateUnit.DAY ? 1 : 86_400_000);
    } else if (type instanceof ArrowType.Time) {
      return random.nextInt(86_400);
    } else if (type instanceof ArrowType.Timestamp time && time.getUnit() != TimeUnit.NANOSECOND) {
      return random.nextLong() >> 24;
    } else if (type instanceof ArrowType.FloatingPoint && random.nextInt(4) == 0) {
      // NaN, the infinities and -0 of each width.
      long[] special = {-1, 0x7c00, 0xfc00, 0x8000, 0x7f800000, 1L << 31, 0xfffL << 52, 1L << 63};
      return special[random.nextInt(special.length)];
    }
    return random.nextLong() >> random.nextInt(64);
  }

  private BigDecimal decimal(ArrowType.Decimal type) {
    BigInteger digits = new BigInteger(random.nextInt(3 * type.getPrecision()), random);
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.getScale());
  }

  private String text() {
    return IntStream.range(0, random.nextInt(4))
        .mapToObj(unused -> FRAGMENTS.get(random.nextInt(FRAGMENTS.size())))
        .collect(Collectors.joining());
  }
}
