package io.sediment.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest {
  private static final List<Column> COLUMNS =
      List.of(Column.text("name"), Column.size("size_bytes"));
  private static final String HOSTILE = "a\033[2J\n\r\177\u009b" + (char) 0x202e + "z";

  private static JsonObject row(String name, long sizeBytes) {
    JsonObject row = new JsonObject();
    row.addProperty("name", name);
    row.addProperty("size_bytes", sizeBytes);
    return row;
  }

  private static String print(Format format, JsonObject... rows) {
    StringWriter text = new StringWriter();
    Output output =
        new Output(format, new Terminal(new PrintWriter(text), new PrintWriter(text), false));
    output.rows(COLUMNS, List.of(rows), () -> output.table(COLUMNS, List.of(rows), "Nothing."));
    return text.toString();
  }

  @Test
  void alignsByTheCellsThatTextFills() {
    assertThat(print(Format.TABLE, row("走行記録", 12), row("cafe\u0301", 1_500_000)).lines())
        .containsExactly("NAME        SIZE", "走行記録    12 B", "cafe\u0301      1.5 MB");
  }

  @Test
  void anEmptyListingStaysParseable() {
    assertThat(print(Format.TABLE)).isEqualTo("Nothing.\n");
    assertThat(print(Format.JSON)).isEqualTo("[]\n");
    assertThat(print(Format.CSV)).isEqualTo("name,size_bytes\n");
  }

  @Test
  void noFormatLetsAControlCharacterThrough() {
    for (Format format : Format.values()) {
      assertThat(print(format, row(HOSTILE, 1)).replace("\n", ""))
          .matches("\\p{Print}*")
          .contains("a\\u001b[2J");
    }
  }

  @Test
  void jsonReadsBackAsItWas() {
    Random random = new Random(7);
    for (int i = 0; i < 200; i++) {
      int[] characters = random.ints(12, 0, i % 2 == 0 ? 0xa0 : 0x2100).toArray();
      JsonObject row = row(HOSTILE + new String(characters, 0, characters.length), i);
      row.add("sha256", JsonNull.INSTANCE);
      assertThat(JsonParser.parseString(print(Format.JSON, row)).getAsJsonArray())
          .containsExactly(row);
    }
  }

  @Test
  void csvQuotesTextAndKeepsExactNumbers() {
    assertThat(print(Format.CSV, row("a,\"b\"", 1_234_567))).endsWith("\"a,\"\"b\"\"\",1234567\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", " =1"})
  void csvCellsNeverOpenAsFormulas(String name) {
    assertThat(print(Format.CSV, row(name, 1))).endsWith("\n'" + name + ",1\n");
  }

  @ParameterizedTest
  @CsvSource({"0,0 B", "999,999 B", "1000,1.0 kB", "999950,1.0 MB", "9223372036854775807,9.2 EB"})
  void sizesRoundIntoTheNextUnit(long bytes, String shown) {
    assertThat(Text.size(bytes)).isEqualTo(shown);
  }

  @Test
  void dottedNamesShowAsFolders() {
    List<JsonObject> entries =
        Stream.of(
                "fleet.eu.b",
                "zoo",
                "fleet",
                "fleet-x",
                "fleet.us",
                "fleet.eu.a",
                "x..y",
                "lab.eu.a")
            .map(name -> row(name, 0))
            .toList();
    assertThat(Entries.inFolders(entries))
        .extracting(row -> Json.text(row, "name"))
        .containsExactly(
            "fleet", "fleet/", "  eu/", "    a", "    b", "  us", "fleet-x", "lab/", "  eu/",
            "    a", "x..y", "zoo");
  }
}
