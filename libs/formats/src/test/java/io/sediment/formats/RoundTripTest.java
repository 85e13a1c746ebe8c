package io.sediment.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RoundTripTest extends FormatFixture {
  @ParameterizedTest
  @EnumSource
  void readsBackRandomRowsOfAnyType(Format format) {
    for (int seed = 0; seed < 30; seed++) {
      int fixed = seed;
      Schema schema = new RandomRows(seed).schema();
      assertRoundTrip(format, () -> new RandomRows(fixed).rows(schema, allocator), "seed " + seed);
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsBackTwoThousandColumns(Format format) {
    Schema schema =
        new Schema(
            IntStream.range(0, 2000)
                .mapToObj(i -> Field.nullable("c" + i, i % 2 == 0 ? FLOAT64 : TEXT))
                .toList());
    assertRoundTrip(format, () -> new RandomRows(1).rows(schema, allocator), "wide");
  }

  @ParameterizedTest
  @EnumSource
  void readsBackACellOfTwentyMegabytes(Format format) {
    byte[] blob = new byte[20_000_000];
    new Random(1).nextBytes(blob);
    Schema schema = schema(Field.nullable("blob", ArrowType.LargeBinary.INSTANCE));
    VectorSchemaRoot batch = VectorSchemaRoot.create(schema, allocator);
    ((LargeVarBinaryVector) batch.getVector(0)).setSafe(0, blob);
    batch.setRowCount(1);

    List<List<Object>> rows = values(read(format, write(format, Streams.of(batch)), schema));

    assertThat(rows.equals(List.of(List.of(ByteBuffer.wrap(blob))))).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void passesOnTheFailureOfItsRows(Format format) {
    Schema schema = schema(Field.nullable("id", INT64));
    DataException failure = DataException.invalid("The source broke.");
    List<Supplier<Rows>> parts =
        List.of(
            () -> new RandomRows(1).rows(schema, allocator),
            () -> {
              throw failure;
            });

    assertThatThrownBy(() -> write(format, Streams.concat(schema, parts.iterator())))
        .isSameAs(failure);
  }

  @Test
  void parquetKeepsTypesAndTheKeyForANewTable() {
    Field single =
        Field.nullable("item", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
    Schema schema =
        schema(
            new Field(
                "id",
                new FieldType(true, TEXT, null, Map.of("rerun:is_table_index", "true")),
                null),
            new Field("v", FieldType.nullable(new ArrowType.FixedSizeList(4)), List.of(single)),
            Field.nullable("took", new ArrowType.Duration(TimeUnit.NANOSECOND)),
            Field.nullable("at", new ArrowType.Timestamp(TimeUnit.MILLISECOND, "Asia/Tokyo")));

    try (Rows rows = read(Format.PARQUET, write(Format.PARQUET, Streams.empty(schema)), null)) {
      assertThat(rows.schema()).isEqualTo(schema);
      assertThat(rows.next()).isNull();
    }
  }

  @Test
  void refusesDamagedParquet() {
    StringBuilder lines = new StringBuilder();
    new Random(1).longs(300_000).forEach(id -> lines.append("{\"id\":" + id % 1000 + "}\n"));
    byte[] file = write(Format.PARQUET, read(Format.JSONL, lines.toString(), null));
    byte[] cut = Arrays.copyOf(file, file.length - 9);
    Arrays.fill(file, file.length / 2, file.length * 9 / 10, (byte) -1);

    for (byte[] damaged : List.of(file, cut, "id\n1\n".getBytes(UTF_8))) {
      assertThat(refusal(Format.PARQUET, damaged, null))
          .startsWith("The file could not be read as Parquet.")
          .doesNotContain(".tmp");
    }
  }

  @Test
  void findsFormatsByNameAndMediaType() {
    assertThat(Format.ofMediaType("Text/CSV; charset=utf-8")).contains(Format.CSV);
    assertThat(Format.ofMediaType("text/html")).isEmpty();
    assertThat(Format.ofName("jsonl")).contains(Format.JSONL);
  }

  private void assertRoundTrip(Format format, Supplier<Rows> source, String description) {
    Rows rows = source.get();
    Schema schema = rows.schema();
    try {
      Rows back = Conform.to(read(format, write(format, rows), schema), schema, allocator);
      assertThat(values(back)).as(description).isEqualTo(values(source.get()));
    } catch (DataException refusal) {
      throw new AssertionError(description + ": " + refusal.detail() + " " + schema, refusal);
    }
  }

  /** By Arrow's own accessors, so that the comparison shares no code with the formats. */
  private static List<List<Object>> values(Rows rows) {
    try (rows) {
      List<List<Object>> values = new ArrayList<>();
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.getRowCount(); row++) {
          int index = row;
          values.add(
              batch.getFieldVectors().stream().map(v -> comparable(v.getObject(index))).toList());
        }
      }
      return values;
    }
  }

  private static Object comparable(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof List<?> items) {
      return items.stream().map(RoundTripTest::comparable).toList();
    } else if (value instanceof Map<?, ?> members) {
      return members.entrySet().stream()
          .map(member -> List.of(member.getKey(), comparable(member.getValue())))
          .toList();
    } else if (value instanceof Short half && Float.isNaN(Float16.toFloat(half))) {
      // A float16 comes as its bits, and text keeps no NaN's payload.
      return Float.NaN;
    }
    return value == null ? Optional.empty() : value;
  }
}
