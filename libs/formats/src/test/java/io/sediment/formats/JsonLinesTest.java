package io.sediment.formats;

import static io.sediment.formats.Format.JSONL;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.rows.Rows;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest extends FormatFixture {
  private static final Schema TABLE =
      schema(
          Field.notNullable("id", new ArrowType.Int(8, false)),
          Field.nullable("name", TEXT),
          Field.nullable("at", new ArrowType.Timestamp(TimeUnit.SECOND, "Europe/Oslo")),
          new Field(
              "xy",
              FieldType.nullable(new ArrowType.FixedSizeList(2)),
              List.of(Field.nullable("item", FLOAT64))),
          new Field(
              "box",
              FieldType.nullable(ArrowType.Struct.INSTANCE),
              List.of(Field.notNullable("w", INT64))));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':1}\n{'id':2}",
        "\uFEFF{'id':1}\r\n \r\n{'id':2}\r\n\r\n",
        "[\n  {\n    'id': 1\n  },\n  {'id': 2}\n]\n"
      })
  void readsLinesOrAnArray(String file) {
    assertThat(shown(json(file))).isEqualTo("{'id':1}\n{'id':2}");
  }

  @Test
  void infersNestedTypesFromEveryLine() {
    String file = "{'a':[],'b':{'x':1},'c':'7'}\n{'a':[1,NaN],'b':{'y':[true]},'d':{},'e':null}";

    assertThat(shown(json(file)))
        .isEqualTo(
            """
            {'a':[],'b':{'x':1,'y':null},'c':'7','d':null,'e':null}
            {'a':[1.0,'NaN'],'b':{'x':null,'y':[true]},'c':null,'d':'{}','e':null}""");
  }

  @Test
  void givesOnlyTheColumnsThatTheFileHasAsTheTablesTypes() {
    String file = "{\"name\":1.10,\"id\":\"7\",\"at\":\"2024-07-01 12:00\"}";

    assertThat(shown(read(JSONL, file, TABLE)))
        .isEqualTo("{'name':'1.10','id':7,'at':'2024-07-01T10:00:00Z'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'id':1.5}                             | which takes a whole number from 0 to 255
          {'id':256}                             | which takes a whole number from 0 to 255
          {'name':'a'}                           | column 'id', which takes no nulls
          {'id':1,'name':'\\ud800'}              | which takes Unicode text
          {'id':1,'at':'2024-01-01T00:00:00.5Z'} | in whole seconds
          {'id':1,'at':'2024-10-27 02:30'}       | a time such as 2024-01-31T09:30:00+01:00
          {'id':1,'xy':[1,2,3]}                  | lists of length 2
          {'id':1,'box':{'w':1,'h':2}}           | only the keys [w]
          {'id':1,'box':{}}                      | objects with all of [w]
          {'id':1,'new':[1]}                     | not a mix of them
          {'id':1,'id':2}                        | Duplicate field 'id'
          {'id':1,}                              | is not valid JSON
          {'id':1                                | is not valid JSON
          7                                      | not an object
          """)
  void namesTheCauseAndTheLine(String line, String message) {
    String file = ("{'id':0,'new':0}\n\n" + line).replace('\'', '"');

    assertThat(refusal(JSONL, file, TABLE)).startsWith("Line 3 ").contains(message);
  }

  @Test
  void refusesWhatIsPastItsLimits() {
    String keys =
        IntStream.range(0, 10_001)
            .mapToObj(i -> "{\"a\":{\"k" + i + "\":1}}")
            .collect(Collectors.joining("\n"));

    assertThat(refusal(JSONL, keys, null)).contains("more than 10,000 columns");
    assertThat(refusal(JSONL, "{\"a\":" + "[".repeat(9999), null)).contains("too deeply nested");
    assertThat(refusal(JSONL, "{}\n{\"xy\":[" + "1234567,".repeat(9 << 20), TABLE))
        .startsWith("The row on line 2 has more than 67,108,864 characters.");
  }

  private Rows json(String apostrophized) {
    return read(JSONL, apostrophized.replace('\'', '"'), null);
  }
}
