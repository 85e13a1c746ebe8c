package io.sediment.cli;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import okio.BufferedSink;
import okio.BufferedSource;

/** Prints JSON Lines as aligned tables, a page at a time so that any number of rows will do. */
final class RowPages {
  private static final int PAGE_ROWS = 1000;
  private static final int CELL_CHARACTERS = 80;

  private RowPages() {}

  static void print(BufferedSource lines, BufferedSink out) throws IOException {
    if (lines.exhausted()) {
      out.writeUtf8("No rows.\n");
    }
    for (String gap = ""; !lines.exhausted(); gap = "\n") {
      List<JsonObject> page = new ArrayList<>();
      while (page.size() < PAGE_ROWS && !lines.exhausted()) {
        page.add(shortened(JsonParser.parseString(lines.readUtf8LineStrict()).getAsJsonObject()));
      }
      out.writeUtf8(gap);
      for (String line : Tables.aligned(columns(page), page)) {
        out.writeUtf8(line).writeUtf8("\n");
      }
    }
  }

  private static List<Column> columns(List<JsonObject> page) {
    return page.get(0).keySet().stream()
        .map(
            name ->
                new Column(
                    name,
                    Text.printable(name),
                    page.stream().anyMatch(row -> isNumber(row.get(name))),
                    value -> value))
        .toList();
  }

  private static boolean isNumber(JsonElement value) {
    return value instanceof JsonPrimitive primitive && primitive.isNumber();
  }

  private static JsonObject shortened(JsonObject row) {
    for (String name : List.copyOf(row.keySet())) {
      String cell = Json.text(row, name);
      if (cell.codePointCount(0, cell.length()) > CELL_CHARACTERS) {
        row.addProperty(
            name, cell.substring(0, cell.offsetByCodePoints(0, CELL_CHARACTERS - 1)) + "…");
      }
    }
    return row;
  }
}
