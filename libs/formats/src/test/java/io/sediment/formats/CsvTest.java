package io.sediment.formats;

import static io.sediment.formats.Format.CSV;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.sediment.rows.DataException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest extends FormatFixture {
  private static final Schema TABLE =
      schema(
          Field.notNullable("id", INT64),
          Field.nullable("name", TEXT),
          Field.nullable("kg", FLOAT64),
          Field.nullable("day", DATE));
  private static final String CLEAN =
      "id,name,kg,day\n1,Zoë,1234.5,2024-01-02\n2,#7,-0.25,2024-03-25\n";
  private static final String ROWS =
      """
      {'id':1,'name':'Zoë','kg':1234.5,'day':'2024-01-02'}
      {'id':2,'name':'#7','kg':-0.25,'day':'2024-03-25'}""";

  static Stream<String> savedForms() {
    String semicolons = CLEAN.replace(',', ';');
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        semicolons,
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        CLEAN.replace(",", ", "),
        CLEAN.replaceAll("[^,\n]+", "\"$0\""),
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r'),
        CLEAN.replaceFirst("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n  \n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("id,name", "id ,name "),
        "Weights\n" + CLEAN,
        "Weights,,,\n,,,\n" + CLEAN,
        "Weights, March;;;\n\n" + semicolons,
        "sep=;\n" + semicolons,
        CLEAN.replace("2024-01-02", "1/2/2024").replace("2024-03-25", "3/25/2024"),
        CLEAN.replace("2024-01-02", "02/01/2024").replace("2024-03-25", "25/03/2024"),
        CLEAN.replace("2024-01-02", "02.01.2024").replace("2024-03-25", "25.03.2024"),
        CLEAN.replace("2024-01-02", "2024/01/02").replace("2024-03-25", "2024/03/25"));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void readsASavedFormLikeTheCleanOne(String file) {
    assertThat(shown(read(CSV, file, TABLE))).isEqualTo(ROWS);
    assertThat(shown(read(CSV, file, null))).isEqualTo(ROWS);
  }

  static Stream<Arguments> localForms() {
    String decimalCommas = CLEAN.replace(',', ';').replace('.', ',');
    return Stream.of(
        arguments(decimalCommas, "kg", "1234,5"),
        arguments(decimalCommas.replace("1234", "1.234"), "kg", "1.234,5"),
        arguments(CLEAN.replace("-0.25", "−0.25"), "kg", "−0.25"),
        arguments(CLEAN.replace("1234.5", "\"1,234.5\""), "kg", "1,234.5"),
        arguments(CLEAN.replace("1234.5", "\"1,234\""), "kg", "1,234"),
        arguments(
            CLEAN.replace("2024-01-02", "02.01.2024").replace("2024-03-25", "25 Mar 2024"),
            "day",
            "02.01.2024"),
        arguments(
            CLEAN.replace("2024-01-02", "02/01/24").replace("2024-03-25", "25/03/24"),
            "day",
            "02/01/24"));
  }

  @ParameterizedTest
  @MethodSource("localForms")
  void keepsALocalFormAsTextOrRefusesIt(String file, String column, String cell) {
    assertThat(shown(read(CSV, file, null))).contains("'%s':'%s'".formatted(column, cell));
    assertThat(refusal(CSV, file, TABLE)).contains("column '" + column + "'", cell);
  }

  static Stream<Arguments> misleadingRows() {
    return Stream.of(
        arguments("a;b\n1,5;2,5\n", "{'a':'1,5','b':'2,5'}"),
        arguments("a,b\n#1,x|y|z\n", "{'a':'#1','b':'x|y|z'}"),
        arguments("Title\na\tb\n1\tx,y,z\n", "{'a':1,'b':'x,y,z'}"),
        arguments("a,\"b\nc\"\r\n1,2\r\n", "{'a':1,'b\\nc':2}"),
        arguments("a\n\"x;y\nx;y\"\n", "{'a':'x;y\\nx;y'}"));
  }

  @ParameterizedTest
  @MethodSource("misleadingRows")
  void splitsRowsAsTheirHeaderIsSplit(String file, String row) {
    assertThat(shown(read(CSV, file, null))).isEqualTo(row);
  }

  @Test
  void readsUtf16ByItsMarkAndNamesTheLineThatIsNotUtf8() {
    for (Charset charset : List.of(UTF_16LE, UTF_16BE)) {
      assertThat(shown(read(CSV, ("\uFEFF" + CLEAN).getBytes(charset), null))).isEqualTo(ROWS);
    }
    assertThat(refusal(CSV, CLEAN.getBytes(ISO_8859_1), null)).startsWith("Line 2 is not UTF-8");
    assertThat(refusal(CSV, ("a\n" + "x\n".repeat(2_999_998) + "é").getBytes(ISO_8859_1), null))
        .startsWith("Line 3000000 is not UTF-8");
  }

  @Test
  void takesNamesAndTypesFromTheTable() {
    assertThat(shown(read(CSV, "NAME, Id\n007, 12.0\n", TABLE)))
        .isEqualTo("{'name':'007','id':12}");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("", "The file is empty."),
        arguments("\uFEFF\n,,\n", "The file is empty."),
        arguments("id,name\n1,a\n\n1.5,b\n", "Line 4 does not fit column 'id'"),
        arguments("Title\n\nid,name\n1,\"a\nb\"\n,c\n", "Line 6 does not fit column 'id'"),
        arguments("id,kg\n1,1d\n", "Line 2 does not fit column 'kg'"),
        arguments("id,kg\n1e999999999,1\n", "Line 2 does not fit column 'id'"),
        arguments("id,day\n1,2024-02-30\n", "Line 2 does not fit column 'day'"),
        arguments("id,day\n1,45322\n", "Line 2 does not fit column 'day'"),
        arguments("id,name\n1,a\n2,b,c\n3,d,e\n4,f,g\n", "Line 3 has a value in cell 3"),
        arguments("id,name\n1,a\n2\n", "Line 3 has only 1 of the 2 cells"),
        arguments("id,name\n1,\"a\n2,b\n", "The header, on line 1, has a separator that its rows"),
        arguments("id,name\n1,\"a\"b\n", "Line 2 has a quote that does not close"),
        arguments("id,ID\n1,2\n", "The header, on line 1, has a name twice."),
        arguments("1,a\n2,b\n", "Line 1 holds values, where the header should be."),
        arguments("id,day\n1,01/02/2024\n", "Line 2 can be read in two ways in column 'day'"),
        arguments("id;kg\n1;1.234\n", "Line 2 can be read in two ways in column 'kg'"),
        arguments("id,kg\n1,\"1,234\"\n", "Line 2 does not fit column 'kg'"),
        arguments("note\nx\ny\na;b\nc;d\n", "Line 4 looks like the header"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void namesTheCauseAndTheLine(String file, String message) {
    assertThat(refusal(CSV, file, TABLE)).startsWith(message);
  }

  @Test
  void namesTheLimitOnColumns() {
    assertThat(refusal(CSV, "a,".repeat(10_001) + "a\n", null)).contains("10,000 columns");
  }

  @Test
  void readsAQuotedCellThatOutlastsTheSample() {
    String rows = shown(read(CSV, "a,b\n1,\"" + "x;y;z\n".repeat(1_000_000) + "\"\n2,w\n", null));

    assertThat(rows.lines().map(row -> row.substring(0, 13)))
        .containsExactly("{'a':1,'b':'x", "{'a':2,'b':'w");
  }

  @Test
  void keepsValuesOutOfTheSummary() {
    DataException refusal =
        assertThrows(DataException.class, () -> shown(read(CSV, "id\nsecret\n", TABLE)));

    assertThat(refusal.summary()).doesNotContain("secret");
    assertThat(refusal.detail()).endsWith("It has 'secret' there.");
  }

  @Test
  void settlesADoubtOnlyByTheSameColumn() {
    assertThat(shown(read(CSV, "a;b\n1.234;x\n0.5;y\n", null))).startsWith("{'a':1.234,");
    for (String file : List.of("a;b\n1.234;0,5\n", "a;b\n1.234;0.5\n", "a\n01/02/2024\n")) {
      assertThat(refusal(CSV, file, null)).startsWith("Line 2 can be read in two ways");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1                    | 2.5                 | 1.0
          1                    | 007                 | '1'
          1                    | n/a                 | '1'
          9007199254740993     | 1                   | 9007199254740993
          9007199254740993     | 0.5                 | '9007199254740993'
          12345678901234567890 | 1                   | '12345678901234567890'
          +4712345678          | 1                   | '+4712345678'
          -007                 | 1                   | '-007'
          0x1F                 | 1                   | '0x1F'
          52e1871              | 1                   | '52e1871'
          nan                  | 0.5                 | 'NaN'
          TRUE                 | false               | true
          "1,2"                | 3                   | '1,2'
          2024-01-02           | 2024-01-02 10:00    | '2024-01-02T00:00:00'
          2024-01-02T10:00+01  | 2024-01-02 10:00Z   | '2024-01-02T09:00:00Z'
          2024-01-02T10:00+01  | 2024-01-02 10:00    | '2024-01-02T10:00+01'
          2024-01-02T10:00:00.123456789 | 2024-01-02 | '2024-01-02T10:00:00.123456789'
          """)
  void infersATypeThatLosesNothing(String first, String last, String shown) {
    assertThat(shown(read(CSV, "a\n" + first + "\n" + last + "\n", null)))
        .startsWith("{'a':" + shown + "}");
  }

  @Test
  void infersFromTheLastLineToo() {
    String rows = shown(read(CSV, "a,b\n" + "1,2\n".repeat(70_000) + "0.5,x\n", null));

    assertThat(rows).startsWith("{'a':1.0,'b':'2'}").endsWith("{'a':0.5,'b':'x'}");
    assertThat(rows.lines()).hasSize(70_001);
  }

  @ParameterizedTest
  @ValueSource(strings = {"note\nx;y\nz\n", "note\nz\nx|y\n", "note,\nx,\ny,\n"})
  void takesNoRowOfASingleColumnForATitle(String file) {
    assertThat(shown(read(CSV, file, null)).lines())
        .hasSize(2)
        .allMatch(row -> row.startsWith("{'note':"));
  }

  @Test
  void guardsFormulasButNotNegativeNumbers() {
    String rows =
        """
        {"=h": "=1+1", "n": -1.5}
        {"=h": " @x", "n": "-Infinity"}
        {"=h": "a;=1", "n": -1e-9}
        {"=h": "", "n": null}
        {"=h": null, "n": null}
        """;

    assertThat(new String(write(CSV, read(Format.JSONL, rows, null)), UTF_8))
        .isEqualTo(
            """
            "'=h",n
            '=1+1,-1.5
            ' @x,'-Infinity
            "a;=1",-1.0E-9
            "",
            ,""
            """);
  }
}
