package io.sediment.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ColumnDefined;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnsTest {
  private static final Field NULL = Field.nullable("c", ArrowType.Null.INSTANCE);
  private static final Field INT32 = Field.nullable("c", new ArrowType.Int(32, true));
  private static final Field INT64 = Field.nullable("c", new ArrowType.Int(64, true));
  private static final Field TEXT = Field.nullable("c", ArrowType.Utf8.INSTANCE);
  private static final Field REQUIRED = Field.notNullable("c", INT32.getType());
  private static final Field DICTIONARY =
      new Field(
          "c",
          new FieldType(true, TEXT.getType(), new DictionaryEncoding(0, false, null)),
          List.of());
  private static final Field UNION =
      nested(
          new ArrowType.Union(UnionMode.Dense, new int[] {0, 1}),
          named("a", INT32),
          named("b", TEXT));

  static Stream<Arguments> accepted() {
    Field narrow = struct(named("a", REQUIRED));
    Field wide = struct(named("a", REQUIRED), named("b", REQUIRED));
    Field widened = struct(named("a", REQUIRED), named("b", INT32));
    Field typed = with(INT32, Sorbet.COMPONENT_TYPE, "Scalar");
    Field empty = with(INT32, Sorbet.IS_EMPTY, "true");
    Field fixed = with(INT32, Sorbet.IS_STATIC, "true");
    return Stream.of(
        arguments("more fields", narrow, wide, widened),
        arguments("more fields in a list", list(narrow), list(wide), list(widened)),
        arguments("null against a type", NULL, REQUIRED, INT32),
        arguments("null in a list", list(NULL), list(wide), list(wide)),
        arguments("null against a dictionary", NULL, DICTIONARY, DICTIONARY),
        arguments("nullability", list(REQUIRED), list(INT32), list(INT32)),
        arguments("a key on one side", INT32, typed, typed),
        arguments("static on one side", INT32, fixed, fixed),
        arguments("empty on one side", empty, INT32, INT32),
        arguments("empty on both sides", empty, with(NULL, Sorbet.IS_EMPTY, "true"), empty),
        arguments("equal unions", list(UNION), list(UNION), list(UNION)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("accepted")
  void merges(String name, Field one, Field other, Field expected) {
    assertThat(Columns.merge(one, other)).as(name).isEqualTo(expected);
    assertThat(Columns.merge(other, one)).as(name).isEqualTo(expected);
  }

  static Stream<Arguments> refused() {
    Field timestamp =
        Field.nullable(
            "c", new ArrowType.Timestamp(org.apache.arrow.vector.types.TimeUnit.NANOSECOND, null));
    return Stream.of(
        arguments("primitives", INT32, INT64),
        arguments("primitives in a struct", struct(INT32), struct(INT64)),
        arguments("fixed lengths", array(2, INT32), array(3, INT32)),
        arguments("nullability in a fixed list", array(2, INT32), array(2, REQUIRED)),
        arguments("dictionary against plain", DICTIONARY, TEXT),
        arguments(
            "two values for a key",
            with(INT32, Sorbet.COMPONENT_TYPE, "A"),
            with(INT32, Sorbet.COMPONENT_TYPE, "B")),
        arguments(
            "sequence against timestamp",
            with(INT64, Sorbet.KIND, "index"),
            with(timestamp, Sorbet.KIND, "index")),
        arguments("maps", map(INT32), map(REQUIRED)),
        arguments(
            "a field beside a union", struct(named("u", UNION)), struct(named("u", UNION), INT32)),
        arguments("null against a union", list(NULL), list(UNION)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refused")
  void refuses(String name, Field one, Field other) {
    assertThatThrownBy(() -> Columns.merge(one, other), name)
        .isInstanceOf(ColumnConflictException.class);
    assertThatThrownBy(() -> Columns.merge(other, one), name)
        .isInstanceOf(ColumnConflictException.class);
  }

  @Test
  void aConflictSaysWhatDiffers() {
    assertThatThrownBy(() -> Columns.merge(list(INT32), list(TEXT)))
        .hasMessage("is list<int32> in the dataset but list<string> here");
    assertThatThrownBy(() -> Columns.merge(with(INT32, "unit", "m"), with(INT32, "unit", "s")))
        .hasMessage("is unit = m in the dataset but s here");
  }

  @Test
  void aUnionOfColumnsHasEachNameOnceAndIndexesFirst() {
    Field index = with(named("time", INT64), Sorbet.KIND, "index");

    assertThat(
            Columns.union(List.of(named("b", NULL), index, named("a", TEXT), named("b", INT32)))
                .getFields())
        .containsExactly(index, named("a", TEXT), named("b", INT32));
  }

  @Test
  void aDefinitionGivesItsFieldBackAndItsIdFollowsTheContent() {
    Field field = with(struct(named("d", DICTIONARY), named("u", UNION)), "unit", "m");
    ColumnDefined column = Columns.define(field);

    assertThat(Columns.field(column)).isEqualTo(field);
    assertThat(Columns.define(Columns.field(column)).getId()).isEqualTo(column.getId());
    assertThat(Columns.define(with(field, "unit", "s")).getId()).isNotEqualTo(column.getId());
  }

  /** The registry checks only pairs, and the gateway then merges all that it let in. */
  @Test
  void columnsThatMergeInPairsMergeTogetherInAnyOrder() {
    int largeGroups = 0;
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(seed);
      var admitted = new ArrayList<Field>();
      for (int attempt = 0; attempt < 30; attempt++) {
        Field candidate = randomField(random, 3);
        if (admitted.stream().allMatch(known -> canMerge(known, candidate))) {
          admitted.add(candidate);
        }
      }
      largeGroups += new HashSet<>(admitted).size() >= 5 ? 1 : 0;
      Field merged = admitted.stream().reduce(Columns::merge).orElseThrow();
      Collections.shuffle(admitted, random);

      assertThat(sorted(admitted.stream().reduce(Columns::merge).orElseThrow()))
          .as("seed %d", seed)
          .isEqualTo(sorted(merged));
      assertThat(admitted)
          .as("seed %d", seed)
          .allMatch(column -> Columns.merge(merged, column).equals(merged));
    }
    assertThat(largeGroups).isGreaterThan(100);
  }

  private static Field randomField(Random random, int depth) {
    List<Field> leaves = List.of(NULL, NULL, NULL, INT32, INT32, REQUIRED, TEXT, DICTIONARY, UNION);
    Field field =
        switch (depth == 0 ? 0 : random.nextInt(8)) {
          case 0, 1 -> leaves.get(random.nextInt(leaves.size()));
          case 2 -> array(2, randomField(random, depth - 1));
          case 3, 4 -> list(randomField(random, depth - 1));
          default ->
              struct(
                  Stream.of("a", "b", "c")
                      .filter(name -> random.nextBoolean())
                      .map(name -> named(name, randomField(random, depth - 1)))
                      .toArray(Field[]::new));
        };
    return switch (random.nextInt(10)) {
      case 0 -> with(field, "unit", random.nextBoolean() ? "m" : "s");
      case 1 -> with(field, Sorbet.IS_EMPTY, "true");
      default -> field;
    };
  }

  private static boolean canMerge(Field known, Field added) {
    try {
      return Columns.merge(known, added).getName().equals(known.getName());
    } catch (ColumnConflictException e) {
      return false;
    }
  }

  /** A struct's fields come in the order in which they were first seen. */
  private static Field sorted(Field field) {
    return new Field(
        field.getName(),
        field.getFieldType(),
        field.getChildren().stream()
            .map(ColumnsTest::sorted)
            .sorted(Comparator.comparing(Field::getName))
            .toList());
  }

  private static Field named(String name, Field field) {
    return new Field(name, field.getFieldType(), field.getChildren());
  }

  private static Field with(Field field, String key, String value) {
    return new Field(
        field.getName(),
        new FieldType(
            field.isNullable(), field.getType(), field.getDictionary(), Map.of(key, value)),
        field.getChildren());
  }

  private static Field struct(Field... members) {
    return nested(ArrowType.Struct.INSTANCE, members);
  }

  private static Field list(Field item) {
    return nested(ArrowType.List.INSTANCE, item);
  }

  private static Field array(int length, Field item) {
    return nested(new ArrowType.FixedSizeList(length), item);
  }

  private static Field map(Field value) {
    return nested(new ArrowType.Map(false), struct(named("key", REQUIRED), named("value", value)));
  }

  private static Field nested(ArrowType type, Field... children) {
    return new Field("c", FieldType.nullable(type), List.of(children));
  }
}
