package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.schemas.pack.Cell;
import io.sediment.schemas.pack.Property;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class CellsTest {
  private static final Cell NULL = Cell.getDefaultInstance();

  private final Recording recording = Samples.recording("properties.rrd");

  @Test
  void propertiesOfEveryTypeKeepTheirValues() {
    assertThat(Samples.properties(recording))
        .containsEntry("property:kinds:bytes", "[\"AP8=\"]")
        .containsEntry("property:kinds:choice", "[\"a\",2]")
        .containsEntry("property:kinds:codes", "[7,9,7]")
        .containsEntry("property:kinds:empty", "[]")
        .containsEntry("property:kinds:labels", "[\"red\",null,\"blue\",\"red\"]")
        .containsEntry("property:kinds:large", "[[\"wide\"]]")
        .containsEntry("property:kinds:lookup", "[[{\"key\":\"k\",\"value\":1}]]")
        .containsEntry(
            "property:kinds:nested", "[{\"id\":1,\"tags\":[\"x\",null]},null,{\"tags\":[]}]")
        .containsEntry("property:kinds:nothing", "[null,null]")
        .containsEntry("property:kinds:price", "[1.25]")
        .containsEntry("property:kinds:rebate", "[-0.5]")
        .containsEntry("property:kinds:runs", "[\"on\",\"on\",\"off\"]")
        .containsEntry("property:kinds:vector", "[[1.0,2.0]]")
        .containsEntry("property:kinds:views", "[\"short\",\"longer than twelve bytes\"]")
        .containsEntry("property:kinds:when", "[5]")
        .containsEntry("property:kinds:windows", "[[1,2],[3]]")
        .containsEntry("property:tensor:Tensor:data", "[{\"shape\":[2],\"buffer\":[1,2]}]");
  }

  @Test
  void theNewestValueWins() {
    assertThat(Samples.properties(recording)).containsEntry("property:run_log:attempt", "[2]");
  }

  @Test
  void cellsSurviveATableOfManyRows() {
    Random random = new Random(1);
    for (Property property : recording.summary().getPropertiesList()) {
      Field column = Sorbet.propertyColumn(Samples.field(recording, property.getColumn()));
      List<Cell> cells =
          Stream.generate(() -> random.nextBoolean() ? property.getCell() : NULL)
              .limit(10_000)
              .toList();

      ArrayView read =
          requireNonNull(
              Ipc.read(Ipc.toBatch(Samples.table(column, cells))).column(column.getName()));

      assertThat(IntStream.range(0, cells.size()).mapToObj(read::cell).toList())
          .as(column.getName())
          .isEqualTo(cells);
      assertThat(read.isNull(cells.indexOf(NULL))).isTrue();
    }
  }

  @Test
  void aWiderStructTakesFieldsByName() {
    Field narrow = Samples.field(recording, "property:kinds:nested");
    List<Field> members = narrow.getChildren().get(0).getChildren();
    Field item =
        new Field(
            "item",
            FieldType.nullable(ArrowType.Struct.INSTANCE),
            List.of(
                Field.nullable("extra", ArrowType.Utf8.INSTANCE), members.get(1), members.get(0)));
    Field wide = new Field("wide", FieldType.nullable(ArrowType.List.INSTANCE), List.of(item));

    assertThat(
            Samples.columns(
                Samples.table(
                    wide, List.of(cell(narrow.getName()), cell("property:kinds:nothing")))))
        .containsEntry(
            "wide", "[[{\"tags\":[\"x\",null],\"id\":1},null,{\"tags\":[]}], [null,null]]");
    assertThatThrownBy(
            () ->
                Samples.table(
                    Samples.field(recording, "property:kinds:empty"),
                    List.of(cell("property:kinds:when"))))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aPropertyColumnIsNullableAndHasNoFlags() {
    Field column = Sorbet.propertyColumn(Samples.field(recording, "property:kinds:vector"));

    assertThat(column.getMetadata())
        .containsOnlyKeys(Sorbet.KIND, Sorbet.ENTITY_PATH, Sorbet.COMPONENT);
    assertThat(column.getChildren().get(0).getChildren().get(0).isNullable()).isTrue();
  }

  @Test
  void aSchemaWithSeveralDictionariesIsWrittenWithDistinctIds() {
    Schema schema = new Schema(recording.schema().fields());
    ByteBuffer ipc = ByteBuffer.wrap(Ipc.writeSchema(schema)).order(LITTLE_ENDIAN);

    assertThat(Ipc.readSchema(ipc)).isEqualTo(schema);
    assertThat(
            SchemaMessage.startOf(ipc)
                .decode()
                .findField("property:kinds:labels")
                .getChildren()
                .get(0)
                .getDictionary()
                .getId())
        .isEqualTo(1);
  }

  @Test
  void refusesACellThatFewBytesMakeHuge() {
    Field column =
        new Field(
            "nulls",
            FieldType.nullable(ArrowType.List.INSTANCE),
            List.of(Field.nullable("item", ArrowType.Null.INSTANCE)));
    try (ListVector vector = (ListVector) column.createVector(Ipc.ALLOCATOR)) {
      vector.startNewValue(0);
      vector.endValue(0, 1 << 30);
      ArrayView read =
          Ipc.read(Ipc.toBatch(Ipc.write(new Schema(List.of(column)), List.of(vector), 1)))
              .column(0);

      assertThatThrownBy(() -> read.cell(0))
          .isInstanceOf(RrdException.class)
          .hasMessageContaining("a million values");
    }
  }

  private Cell cell(String column) {
    return recording.summary().getPropertiesList().stream()
        .filter(property -> property.getColumn().equals(column))
        .findFirst()
        .orElseThrow()
        .getCell();
  }
}
