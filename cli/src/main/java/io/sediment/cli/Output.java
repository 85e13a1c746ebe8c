package io.sediment.cli;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;

/** Prints a result in the format that the user chose. */
record Output(Format format, Terminal terminal) {
  /** Prints a listing; {@code readable} prints its form for people. */
  void rows(List<Column> columns, List<JsonObject> rows, Runnable readable) {
    JsonArray array = new JsonArray();
    rows.forEach(array::add);
    result(array, columns, rows, readable);
  }

  /** Prints one thing; {@code readable} prints its form for people. */
  void row(List<Column> columns, JsonObject row, Runnable readable) {
    result(row, columns, List.of(row), readable);
  }

  /** Prints a reply whose CSV form is some rows from inside it. */
  void result(JsonElement reply, List<Column> columns, List<JsonObject> rows, Runnable readable) {
    switch (format) {
      case TABLE -> readable.run();
      case JSON -> json(reply).lines().forEach(terminal::line);
      case CSV -> Tables.csv(columns, rows).lines().forEach(terminal::line);
    }
  }

  /** Prints an aligned table, or a sentence in place of an empty one. */
  void table(List<Column> columns, List<JsonObject> rows, String ifEmpty) {
    (rows.isEmpty() ? List.of(ifEmpty) : Tables.aligned(columns, rows)).forEach(terminal::line);
  }

  private static String json(JsonElement value) {
    return new GsonBuilder()
        .setPrettyPrinting()
        .serializeNulls()
        .disableHtmlEscaping()
        .create()
        .toJson(value);
  }
}
