package io.sediment.cli;

import com.google.gson.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "rm", description = "Delete an entry. The files registered in it stay.")
final class RemoveCommand implements Runnable {
  @Parameters(paramLabel = "ENTRY", description = "A name or an id.")
  String entry = "";

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  RemoveCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Api api = client.api();
    JsonObject found = api.get(api.url("entries", entry));
    // By id, so that what is reported is what went, even if the name changes hands meanwhile.
    api.delete(api.url("entries", Json.text(found, "id")));
    String content =
        Entries.isTable(found)
            ? Text.count(Json.number(found, "rows"), "row")
            : Text.count(Json.number(found, "segments"), "segment");
    String summary = "Deleted '%s', which had %s.".formatted(Json.text(found, "name"), content);
    client.output(terminal).row(Entries.COLUMNS, found, () -> terminal.line(summary));
  }
}
