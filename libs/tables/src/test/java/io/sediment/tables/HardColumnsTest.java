package io.sediment.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Columns and cells that Lance, left to itself, changes, loses or crashes on. */
class HardColumnsTest {
  private static final Field TEXTS = field("texts", new ArrowType.List(), Values.text("item"));
  private static final Field PAIR =
      field("pair", new ArrowType.FixedSizeList(2), Values.number("item"));
  private static final ByteString WORD = ByteString.copyFromUtf8("8 bytes.");

  @TempDir Path root;

  @Test
  void keepsALongRunOfNullListsAmongFullOnes() {
    var cells = new ArrayList<@Nullable Object>(Collections.nCopies(70_000, null));
    cells.addAll(Collections.nCopies(1000, Collections.nCopies(20, WORD)));

    roundTrip(TEXTS, cells);
  }

  @Test
  void keepsALongRunOfEmptyListsInOneCell() {
    roundTrip(
        field("lists", new ArrowType.List(), TEXTS),
        List.of(
            List.of(Collections.nCopies(30_000, WORD)), Collections.nCopies(70_000, List.of())));
  }

  @Test
  void keepsNullListsAmongNullStructsOrSaysThatItCannot() {
    Field column = field("struct", new ArrowType.Struct(), TEXTS);
    IntFunction<List<?>> withTextOf =
        size ->
            Arrays.asList(
                null,
                Collections.singletonList(null),
                List.of(List.of(ByteString.copyFromUtf8("x".repeat(size)))));

    roundTrip(column, withTextOf.apply(4096));
    assertRefused(() -> roundTrip(column, withTextOf.apply(4097)), "In place of a null struct");
  }

  @Test
  void keepsNullVectorsAndRefusesNullItemsInThem() {
    roundTrip(PAIR, Arrays.asList(null, List.of(WORD, WORD)));
    assertRefused(() -> roundTrip(PAIR, List.of(Arrays.asList(null, null))), "'pair[]' is null");
  }

  @Test
  void refusesAtCreationWhatItCannotStore() {
    Field flag = Field.nullable("item", new ArrowType.Bool());
    Map.of(
            field("c", new ArrowType.FixedSizeList(8), flag), "integers or floats",
            field("c", new ArrowType.FixedSizeList(8), PAIR), "integers or floats",
            field("c", new ArrowType.List(), field("item", new ArrowType.Null())), "no type",
            field("c", new ArrowType.Timestamp(TimeUnit.SECOND, "a:b")), "time zone",
            Values.text("🤖"), "emoji")
        .forEach(
            (column, words) ->
                assertRefused(
                    () -> TableSchema.define(new Schema(List.of(column)), List.of()), words));
  }

  @Test
  void givesBackTheZoneAndMetadataThatItHidesFromLance() {
    var type = new ArrowType.Timestamp(TimeUnit.SECOND, "+05:30");
    var metadata = Map.of("lance-encoding:dict-size-ratio", "7");

    roundTrip(new Field("at", new FieldType(true, type, null, metadata), null), List.of(WORD));
  }

  private void roundTrip(Field column, List<?> cells) {
    List<List<?>> rows = cells.stream().<List<?>>map(Collections::singletonList).toList();
    var schema = new Schema(List.of(column));
    Path folder = root.resolve(UUID.randomUUID().toString());
    try (var table = new GivenTable(folder, 0, Values.number("id"), column)) {
      Rows sent =
          Cells.send(schema, List.of(rows), new RandomColumns(new Random(1)), table.allocator);
      table.commit(table.stage(staging -> staging.write(WriteMode.APPEND, false, sent)));
      try (Snapshot now = table.open()) {
        assertThat(now.columns().field(column.getName())).isEqualTo(column);
        assertThat(Cells.read(now.scan(new Scan(List.of(column.getName()), null)))).isEqualTo(rows);
      }
    }
  }

  private static void assertRefused(Runnable call, String words) {
    assertThatThrownBy(call::run).isInstanceOf(DataException.class).hasMessageContaining(words);
  }

  private static Field field(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.nullable(type), List.of(children));
  }
}
