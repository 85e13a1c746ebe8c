package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Describe an entry, or list its layers or columns.")
final class ShowCommand implements Runnable {
  private static final Column SEGMENT = Column.text("segment");
  private static final Column LAYER = Column.text("layer");
  private static final Column URL = Column.text("url");
  private static final Column CHECKSUM = Column.text("sha256");
  private static final List<Column> LAYERS =
      List.of(
          SEGMENT,
          LAYER,
          Column.number("version"),
          Column.number("chunks"),
          Column.size("size_bytes"),
          Column.time("registered_at"),
          new Column(
              "incomplete",
              "STATE",
              false,
              value -> Boolean.parseBoolean(value) ? "incomplete" : "whole"),
          URL,
          CHECKSUM);
  private static final List<Column> COLUMNS =
      List.of(Column.text("name"), Column.text("kind"), Column.flag("static"), Column.text("type"));
  private static final List<Column> TABLE_COLUMNS =
      List.of(
          Column.text("name"),
          Column.text("type"),
          Column.flag("key"),
          Column.flag("nullable"),
          Column.flag("blob"),
          Column.text("compression"),
          Column.text("index"));

  @Parameters(paramLabel = "ENTRY", description = "A name or an id.")
  String entry = "";

  @Option(names = "--layers", description = "List each segment's layers, with their files.")
  boolean layers;

  @Option(
      names = "--columns",
      description = "List a table's columns, or a dataset's timelines and components.")
  boolean columns;

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  ShowCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (layers && columns) {
      throw new CommandException("Give --layers or --columns, not both.");
    }
    Api api = client.api();
    Output output = client.output(terminal);
    if (layers) {
      List<JsonObject> rows = layersOf(api, entry);
      List<Column> brief = LAYERS.stream().filter(column -> !column.equals(CHECKSUM)).toList();
      output.rows(LAYERS, rows, () -> output.table(brief, rows, "'" + entry + "' has no layers."));
      return;
    }
    JsonObject found = api.get(api.url("entries", entry));
    if (columns) {
      boolean table = Entries.isTable(found);
      List<Column> layout = table ? TABLE_COLUMNS : COLUMNS;
      List<JsonObject> rows =
          table
              ? tableColumns(api, found)
              : Json.rows(api.get(api.url("datasets", entry, "columns")), "columns");
      output.rows(
          layout, rows, () -> output.table(layout, rows, "'" + entry + "' has no columns."));
    } else {
      output.row(Entries.COLUMNS, found, () -> describe(api, found));
    }
  }

  private void describe(Api api, JsonObject found) {
    JsonObject shown = Entries.forPeople(found);
    for (Column column : Entries.columnsOf(List.of(shown))) {
      terminal.line("%-10s%s".formatted(column.heading(), column.cell(shown)));
    }
    terminal.flush();
    if (Entries.isTable(found)) {
      terminal.line("");
      Tables.aligned(TABLE_COLUMNS, tableColumns(api, found)).forEach(terminal::line);
    } else {
      listIncompleteLayers(api, found);
    }
  }

  /** A table's columns, each with the kind of its index. */
  private static List<JsonObject> tableColumns(Api api, JsonObject found) {
    JsonObject table = api.get(api.url("tables", Json.text(found, "id")));
    Map<String, String> indexes = new HashMap<>();
    Json.rows(table, "indexes")
        .forEach(index -> indexes.put(Json.text(index, "column"), Json.text(index, "kind")));
    List<JsonObject> rows = Json.rows(table, "columns");
    rows.forEach(row -> row.addProperty("index", indexes.get(Json.text(row, "name"))));
    return rows;
  }

  private void listIncompleteLayers(Api api, JsonObject found) {
    List<JsonObject> incomplete =
        layersOf(api, Json.text(found, "id")).stream()
            .filter(layer -> Json.flag(layer, "incomplete"))
            .toList();
    if (!incomplete.isEmpty()) {
      terminal.line("");
      terminal.line(
          Text.count(incomplete.size(), "incomplete layer") + ", salvaged from truncated files:");
      Tables.aligned(List.of(SEGMENT, LAYER, URL), incomplete).forEach(terminal::line);
    }
  }

  private static List<JsonObject> layersOf(Api api, String dataset) {
    return api.list(api.url("datasets", dataset, "layers"), "layers");
  }
}
