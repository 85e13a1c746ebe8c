package io.sediment.tables;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.sediment.rows.DataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** Random columns, and {@link Cells} for them in the patterns that make Lance choose encodings. */
final class RandomColumns {
  static final List<ArrowType> FLAT =
      List.of(
          new ArrowType.Bool(),
          new ArrowType.Int(8, true),
          new ArrowType.Int(8, false),
          new ArrowType.Int(16, true),
          new ArrowType.Int(16, false),
          new ArrowType.Int(32, true),
          new ArrowType.Int(32, false),
          new ArrowType.Int(64, true),
          new ArrowType.Int(64, false),
          new ArrowType.FloatingPoint(FloatingPointPrecision.HALF),
          new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE),
          new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE),
          new ArrowType.Decimal(38, 2, 128),
          new ArrowType.Decimal(30, -3, 128),
          new ArrowType.Decimal(76, 10, 256),
          new ArrowType.Date(DateUnit.DAY),
          new ArrowType.Date(DateUnit.MILLISECOND),
          new ArrowType.Time(TimeUnit.SECOND, 32),
          new ArrowType.Time(TimeUnit.MILLISECOND, 32),
          new ArrowType.Time(TimeUnit.MICROSECOND, 64),
          new ArrowType.Time(TimeUnit.NANOSECOND, 64),
          new ArrowType.Timestamp(TimeUnit.SECOND, null),
          new ArrowType.Timestamp(TimeUnit.MILLISECOND, "+05:30"),
          new ArrowType.Timestamp(TimeUnit.MICROSECOND, "Europe/Oslo"),
          new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC"),
          new ArrowType.Timestamp(TimeUnit.NANOSECOND, ""),
          new ArrowType.Duration(TimeUnit.SECOND),
          new ArrowType.Duration(TimeUnit.NANOSECOND),
          new ArrowType.Utf8(),
          new ArrowType.LargeUtf8(),
          new ArrowType.Binary(),
          new ArrowType.LargeBinary(),
          new ArrowType.FixedSizeBinary(1),
          new ArrowType.FixedSizeBinary(3),
          new ArrowType.FixedSizeBinary(16),
          new ArrowType.FixedSizeBinary(300));

  private static final List<ArrowType> VARIABLE =
      List.of(
          new ArrowType.Utf8(),
          new ArrowType.LargeUtf8(),
          new ArrowType.Binary(),
          new ArrowType.LargeBinary());
  private static final List<String> NAMES =
      List.of(
          "item",
          "x",
          "X",
          "with space",
          "é",
          "_rowid",
          "\"q'",
          "a/b:c",
          "0",
          "a.b",
          "",
          "`",
          "🤖");
  private static final List<Map<String, String>> METADATA =
      List.of(
          Map.of(TableSchema.COMPRESSION, "zstd"),
          Map.of(TableSchema.COMPRESSION, "zstd", "lance-encoding:compression-level", "high"),
          Map.of(TableSchema.COMPRESSION, "lz4"),
          Map.of(TableSchema.COMPRESSION, "none", "🤖", "\0"),
          Map.of("ARROW:extension:name", "arrow.json"),
          Map.of("lance-encoding:packed", "true", "lance-encoding:structural-encoding", "fullzip"));

  private final Random random;

  RandomColumns(Random random) {
    this.random = random;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** One that a table accepts. */
  Field column(String name) {
    while (true) {
      Field column = random.nextInt(15) == 0 ? Values.blob(name) : field(name, random.nextInt(5));
      try {
        ColumnRules.check(column);
        return column;
      } catch (DataException refused) {
        assertThat(refused.detail()).contains(name);
      }
    }
  }

  /** Each call has another mix of nulls, sizes and repeats at each level. */
  Supplier<@Nullable Object> cells(Field field) {
    Supplier<@Nullable Object> values = repeating(present(field));
    double nulls = field.isNullable() ? pick(List.of(0.0, 0.0, 0.0, 0.01, 0.3, 0.999, 1.0)) : 0;
    Supplier<Boolean> isNull = repeating(() -> random.nextDouble() < nulls);
    return () -> isNull.get() ? null : values.get();
  }

  /** Arrow allows any value where a cell is null. */
  List<?> underNulls(Field field, List<?> cells) {
    if (random.nextInt(3) > 0) {
      return cells;
    }
    Supplier<@Nullable Object> values = present(field);
    return cells.stream()
        .map(cell -> cell == null && random.nextInt(cells.size()) < 20 ? values.get() : cell)
        .toList();
  }

  Supplier<@Nullable Object> present(Field field) {
    ArrowType type = field.getType();
    List<Supplier<@Nullable Object>> children =
        field.getChildren().stream()
            .map(type instanceof ArrowType.FixedSizeList ? this::present : this::cells)
            .toList();
    IntSupplier sizes =
        sizes(children.isEmpty() ? List.of(0, 2, 12, 12, 600) : List.of(0, 1, 3, 5));
    return switch (type.getTypeID()) {
      case Null -> () -> null;
      case Bool -> () -> ByteString.copyFrom(new byte[] {(byte) random.nextInt(2)});
      case Struct -> () -> children.stream().map(Supplier::get).toList();
      case List, LargeList -> () -> items(children.get(0), sizes.getAsInt());
      case FixedSizeList -> () -> items(children.get(0), Cells.fixedSize(type));
      case Utf8, LargeUtf8 -> () -> text(sizes.getAsInt());
      case Binary, LargeBinary -> () -> bytes(sizes.getAsInt(), Integer.MAX_VALUE);
      default -> {
        int size = Cells.fixedSize(type);
        int significant = pick(List.of(0, 1, 2, type instanceof ArrowType.Decimal ? 12 : size));
        yield () -> bytes(size, significant);
      }
    };
  }

  private Field field(String name, int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(8)) {
      case 0, 1 -> field(name, new ArrowType.List(), List.of(field(name(), depth - 1)));
      case 2 -> field(name, new ArrowType.LargeList(), List.of(field(name(), depth - 1)));
      case 3, 4 ->
          field(
              name,
              new ArrowType.Struct(),
              Stream.generate(() -> field(name(), random.nextInt(depth)))
                  .limit(1 + random.nextInt(3))
                  .toList());
      case 5 ->
          field(
              name,
              new ArrowType.FixedSizeList(pick(List.of(1, 2, 3, 8, 70))),
              List.of(field(name(), pick(FLAT.subList(0, 12)), List.of())));
      default -> field(name, leaf(), List.of());
    };
  }

  private ArrowType leaf() {
    return random.nextInt(15) == 0
        ? new ArrowType.Null()
        : pick(random.nextInt(4) == 0 ? VARIABLE : FLAT);
  }

  private Field field(String name, ArrowType type, List<Field> children) {
    Map<String, String> metadata = random.nextInt(3) == 0 ? pick(METADATA) : Map.of();
    boolean nullable = type instanceof ArrowType.Null || random.nextInt(4) > 0;
    return new Field(name, new FieldType(nullable, type, null, metadata), children);
  }

  private String name() {
    return pick(random.nextBoolean() ? NAMES.subList(0, 3) : NAMES);
  }

  /** Constant, from a few values, in runs, or fresh each time. */
  private <T extends @Nullable Object> Supplier<T> repeating(Supplier<T> fresh) {
    int kept = pick(List.of(1, 1, 1, 5));
    int run = pick(List.of(1, 1, 1, 40, 3000, Integer.MAX_VALUE));
    var recent = new ArrayList<T>();
    return () -> {
      if (recent.size() == kept && random.nextInt(run) == 0) {
        recent.remove(0);
      }
      if (recent.size() < kept) {
        recent.add(fresh.get());
      }
      return recent.get(random.nextInt(recent.size()));
    };
  }

  private IntSupplier sizes(List<Integer> limits) {
    int most = pick(limits);
    int least = random.nextInt(4) == 0 ? most : 0;
    int rarity = pick(List.of(1, 1, 1, 1, 40));
    return () -> random.nextInt(rarity) > 0 ? 0 : least + random.nextInt(most - least + 1);
  }

  /** A large cell at the top of a column, where it cannot be multiplied by the levels above. */
  @Nullable Object huge(Field column) {
    return switch (column.getType().getTypeID()) {
      case Utf8, LargeUtf8 -> text(pick(List.of(5_000, 100_000, 3_000_000)));
      case Binary, LargeBinary -> bytes(pick(List.of(5_000, 100_000, 3_000_000)), 50_000);
      case List, LargeList -> items(cells(column.getChildren().get(0)), 9_000);
      case Struct -> column.getChildren().stream().map(this::huge).toList();
      default -> cells(column).get();
    };
  }

  private static List<?> items(Supplier<@Nullable Object> item, int count) {
    return Stream.generate(item).limit(count).toList();
  }

  private ByteString text(int size) {
    var text = new StringBuilder();
    while (text.length() < size) {
      text.append(pick(List.of("a", "b", "z", " ", "the quick ", "é", "'", "\\", "\0", "🤖")));
    }
    return ByteString.copyFromUtf8(text.toString());
  }

  private ByteString bytes(int size, int significant) {
    byte[] bytes = new byte[Math.min(size, significant)];
    random.nextBytes(bytes);
    return ByteString.copyFrom(Arrays.copyOf(bytes, size));
  }
}
