package io.sediment.query.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.platform.error.CatalogException;
import io.sediment.rrd.Ipc;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the batches back with Arrow's own reader. */
class TableTest {
  private static final Table<Integer> TABLE =
      new Table<>(
          List.of(
              Column.<Integer>text("text", TableTest::textOf).nullable().with(Map.of("unit", "m")),
              Column.<Integer>number(
                      "number", Column.INT64, row -> row % 2 == 0 ? null : Long.valueOf(-row))
                  .nullable(),
              Column.bytes(
                  "id",
                  new ArrowType.FixedSizeBinary(4),
                  row -> "%04d".formatted(row).getBytes(UTF_8)),
              Column.flag("flag", row -> row % 5 == 0),
              Column.texts("texts", row -> Collections.nCopies(row % 4, "t" + row))));

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5000})
  void rowsComeBackAsTheyWent(int count) throws IOException {
    List<Integer> rows = IntStream.range(0, count).boxed().toList();

    try (ArrowStreamReader reader = read(TABLE, rows)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      assertThat(batch.getSchema()).isEqualTo(TABLE.schema());
      assertThat(values(batch.getVector("text"))).isEqualTo(expected(rows, TableTest::textOf));
      assertThat(values(batch.getVector("number")))
          .isEqualTo(expected(rows, row -> row % 2 == 0 ? null : "-" + row));
      assertThat(values(batch.getVector("id")))
          .isEqualTo(expected(rows, row -> "%04d".formatted(row)));
      assertThat(values(batch.getVector("flag"))).isEqualTo(expected(rows, row -> row % 5 == 0));
      assertThat(values(batch.getVector("texts")))
          .isEqualTo(
              expected(
                  rows,
                  row ->
                      Collections.nCopies(row % 4, "\"t" + row + "\"")
                          .toString()
                          .replace(" ", "")));
      assertThat(reader.loadNextBatch()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5000})
  void aDictionaryColumnDecodesToItsValues(int count) throws IOException {
    List<Integer> rows = IntStream.range(0, count).boxed().toList();
    var table =
        new Table<Integer>(
            List.of(
                Column.<Integer>text("text", TableTest::textOf).dictionary(3),
                Column.flag("flag", row -> true)));

    try (ArrowStreamReader reader = read(table, rows);
        ValueVector decoded =
            DictionaryEncoder.decode(
                reader.getVectorSchemaRoot().getVector("text"), reader.lookup(3))) {
      assertThat(values(decoded)).isEqualTo(expected(rows, TableTest::textOf));
    }
  }

  @Test
  void leavesNoMemoryBehindEvenIfARowFails() {
    var dictionary = Column.<Integer>text("dictionary", TableTest::textOf).dictionary(0);
    var table = new Table<Integer>(List.of(dictionary, Column.flag("flag", row -> 1 / row > 0)));
    long before = Ipc.ALLOCATOR.getAllocatedMemory();

    assertThat(table.batch(List.of(1, 2)).getIpc().isEmpty()).isFalse();
    assertThatThrownBy(() -> table.batch(List.of(1, 0))).isInstanceOf(ArithmeticException.class);

    assertThat(Ipc.ALLOCATOR.getAllocatedMemory()).isEqualTo(before);
  }

  @Test
  void selectsColumnsInTheOrderAskedOrAllIfNone() {
    assertThat(TABLE.select(List.of("flag", "text")).columns())
        .extracting(Column::name)
        .containsExactly("flag", "text");
    assertThat(TABLE.select(List.of())).isEqualTo(TABLE);
  }

  @Test
  void namesAColumnThatIsUnknownOrRepeated() {
    assertThatThrownBy(() -> TABLE.select(List.of("nope")))
        .isInstanceOf(CatalogException.class)
        .hasMessageContaining("'nope' was not found");
    assertThatThrownBy(() -> TABLE.select(List.of("id", "id")))
        .isInstanceOf(CatalogException.class)
        .hasMessageContaining("'id' was asked for twice");
  }

  private static @Nullable String textOf(int row) {
    return row % 3 == 0 ? null : "größe".repeat(row % 7);
  }

  private static ArrowStreamReader read(Table<Integer> table, List<Integer> rows)
      throws IOException {
    var reader = new ArrowStreamReader(table.batch(rows).getIpc().newInput(), Ipc.ALLOCATOR);
    assertThat(reader.loadNextBatch()).isTrue();
    return reader;
  }

  private static List<String> expected(List<Integer> rows, Column.Getter<Integer, Object> value) {
    return rows.stream().map(row -> String.valueOf(value.get(row))).toList();
  }

  private static List<String> values(ValueVector vector) {
    return IntStream.range(0, vector.getValueCount())
        .mapToObj(vector::getObject)
        .map(
            value ->
                value instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(value))
        .toList();
  }
}
