package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.List;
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

  @Parameters(paramLabel = "ENTRY", description = "A name or an id.")
  String entry = "";

  @Option(names = "--layers", description = "List each segment's layers, with their files.")
  boolean layers;

  @Option(names = "--columns", description = "List the timelines and components.")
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
    } else if (columns) {
      List<JsonObject> rows = Json.rows(api.get(api.url("datasets", entry, "columns")), "columns");
      output.rows(
          COLUMNS, rows, () -> output.table(COLUMNS, rows, "'" + entry + "' has no columns."));
    } else {
      JsonObject found = api.get(api.url("entries", entry));
      output.row(Entries.COLUMNS, found, () -> describe(api, found));
    }
  }

  private void describe(Api api, JsonObject found) {
    for (Column column : Entries.COLUMNS) {
      terminal.line("%-10s%s".formatted(column.heading(), column.cell(found)));
    }
    terminal.flush();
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
