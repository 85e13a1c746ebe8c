package io.sediment.rows;

import static io.sediment.rows.Model.FLOAT64;
import static io.sediment.rows.Model.INT32;
import static io.sediment.rows.Model.INT64;
import static io.sediment.rows.Model.column;
import static io.sediment.rows.Model.field;
import static io.sediment.rows.Model.required;
import static io.sediment.rows.Model.schema;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.rrd.Sorbet;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ConformTest {
  private static final ArrowType LIST = new ArrowType.List();
  private static final ArrowType STRUCT = new ArrowType.Struct();
  private static final ArrowType SECONDS = new ArrowType.Timestamp(TimeUnit.SECOND, "UTC");
  private static final ArrowType NANOS = new ArrowType.Timestamp(TimeUnit.NANOSECOND, "+02:00");

  private final BufferAllocator memory = new RootAllocator();

  @AfterEach
  void freesAllMemory() {
    memory.close();
  }

  @Test
  void refusesTypesThatCouldLoseValues() {
    ArrowType[][] pairs = {
      {INT64, INT32},
      {INT32, new ArrowType.Int(64, false)},
      {new ArrowType.Int(32, false), INT32},
      {INT32, new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)},
      {FLOAT64, INT64},
      {NANOS, SECONDS},
      {SECONDS, new ArrowType.Timestamp(TimeUnit.SECOND, null)},
      {new ArrowType.Binary(), new ArrowType.Utf8()},
      {new ArrowType.FixedSizeBinary(2), new ArrowType.FixedSizeBinary(3)},
      {new ArrowType.Decimal(10, 2, 128), new ArrowType.Decimal(10, 3, 128)},
    };
    for (ArrowType[] pair : pairs) {
      Field from = field("a", STRUCT, field("b", pair[0]));
      assertThatThrownBy(() -> conform(from, field("a", STRUCT, field("b", pair[1]))))
          .isInstanceOf(DataException.class)
          .hasMessageContaining("'a.b' is " + Sorbet.describe(field("b", pair[0])));
    }
  }

  @Test
  void refusesUnknownRepeatedAndMissingColumns() {
    Schema target = schema(required("speed", INT32));
    Map.of(
            schema(field("sped", INT32)), "no column 'sped'. Did you mean 'speed'?",
            schema(field("speed", INT32), field("speed", INT32)), "'speed' is given twice",
            schema(), "'speed' is missing")
        .forEach(
            (given, message) ->
                assertThatThrownBy(() -> Conform.to(Streams.empty(given), target, memory))
                    .hasMessageContaining(message));
  }

  @Test
  void widensAnIntegerOnlyIfItStaysExact() {
    assertThat(conform(field("a", INT64), field("a", FLOAT64), 1L << 53, null, -3L))
        .isEqualTo(Model.expected(column("a", 1L << 53, null, -3)));
    assertThat(conform(field("a", new ArrowType.Int(32, false)), field("a", INT64), -1))
        .isEqualTo(Model.expected(column("a", 4294967295L)));
    assertThatThrownBy(() -> conform(field("a", INT64), field("a", FLOAT64), 0, Long.MAX_VALUE))
        .hasMessageContaining("In row 2, column 'a' has a value that float64 cannot hold");
  }

  @Test
  void refinesTimesUnlessTheyOverflow() {
    assertThat(conform(field("t", SECONDS), field("t", NANOS), -2L))
        .isEqualTo(Model.expected(column("t", -2_000_000_000L)));
    assertThatThrownBy(() -> conform(field("t", SECONDS), field("t", NANOS), 1L << 40))
        .hasMessageContaining("In row 1, column 't'");
  }

  @Test
  void checksTheLengthOfEachFixedList() {
    Field from = field("v", LIST, field("element", INT32));
    Field to = field("v", new ArrowType.FixedSizeList(2), required("item", INT64));
    Object[] cells = {List.of(1, 2), null, null, null, List.of(3, 4)};
    assertThat(conform(from, to, cells)).isEqualTo(Model.expected(column("v", cells)));
    assertThatThrownBy(() -> conform(from, to, null, List.of(1, 2), List.of(3)))
        .hasMessageContaining("In row 3, column 'v' has length 1, but it must have 2.");
  }

  @Test
  void namesTheRowOfANullAcrossBatches() {
    Schema from = schema(field("a", LIST, field("item", INT32)));
    List<List<Object>> batches =
        List.of(column("a", List.of(1), null), column("a", List.of(), Arrays.asList(2, null)));
    var stream = new ByteArrayInputStream(Encoder.stream(from, batches, new Random(1)));
    Schema to = schema(field("a", LIST, required("item", INT32)));
    assertThatThrownBy(() -> Model.drain(Conform.to(ArrowStreams.read(stream, memory), to, memory)))
        .hasMessageContaining("In row 4, column 'a[]' is null");
  }

  @Test
  void clearsTheNullsOfARequiredFieldUnderANullStruct() {
    Schema schema = schema(field("s", STRUCT, required("x", INT32)));
    Rows given = Encoder.rows(schema(), Collections.nCopies(3, Map.of()), memory);
    try (Rows rows = Conform.to(given, schema, memory)) {
      FieldVector struct = requireNonNull(rows.next()).getVector("s");
      assertThat(struct.getNullCount()).isEqualTo(3);
      assertThat(struct.getChildrenFromFields().get(0).getNullCount()).isZero();
    }
  }

  @Test
  void sharesTheBuffersOfAnEqualColumn() {
    Schema schema = schema(field("a", INT32));
    try (Rows given = Encoder.rows(schema, column("a", 1, 2), memory)) {
      VectorSchemaRoot batch = requireNonNull(given.next());
      try (Rows rows = Conform.to(Streams.of(batch), schema, memory)) {
        assertThat(requireNonNull(rows.next()).getVector(0).getDataBufferAddress())
            .isEqualTo(batch.getVector(0).getDataBufferAddress());
      }
    }
  }

  @Test
  void fillsAWideMissingColumnInPieces() {
    Rows given = Encoder.rows(schema(), Collections.nCopies(1000, Map.of()), memory);
    Schema wide = schema(field("image", new ArrowType.FixedSizeBinary(1 << 20)));
    try (Rows rows = Conform.to(given, wide, memory)) {
      assertThat(requireNonNull(rows.next()).getRowCount()).isBetween(1, 256);
    }
  }

  private List<Object> conform(Field from, Field to, @Nullable Object... cells) {
    Rows given = Encoder.rows(schema(from), column(from.getName(), cells), memory);
    return Model.drain(Conform.to(given, schema(to), memory));
  }
}
