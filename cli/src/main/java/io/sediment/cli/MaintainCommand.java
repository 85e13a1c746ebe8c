package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.List;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "maintain", description = "Compact tables and refresh their indexes now.")
final class MaintainCommand implements Runnable {
  private static final List<Column> REPORT =
      List.of(
          Column.text("name"),
          Column.number("fragments_before"),
          Column.number("fragments_after"),
          Column.number("rows_rewritten"),
          Column.size("bytes_written"),
          Column.number("rows_indexed"));

  @Parameters(
      arity = "0..1",
      paramLabel = "TABLE",
      description = "A name or an id (default: every table).")
  @Nullable String table;

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  MaintainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Api api = client.api();
    HttpUrl url = table == null ? api.url("maintain") : api.url("tables", table, "maintain");
    JsonObject reply =
        Progress.during(terminal, () -> "Maintaining", () -> api.post(url, new JsonObject()));
    List<JsonObject> tables = Json.rows(reply, "tables");
    Output output = client.output(terminal);
    output.rows(REPORT, tables, () -> output.table(REPORT, tables, "There are no tables."));
  }
}
