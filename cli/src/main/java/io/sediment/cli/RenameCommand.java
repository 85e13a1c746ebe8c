package io.sediment.cli;

import com.google.gson.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "rename", description = "Give an entry another name. Its id stays.")
final class RenameCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "ENTRY", description = "A name or an id.")
  String entry = "";

  @Parameters(index = "1", paramLabel = "NAME", description = "The new name.")
  String name = "";

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  RenameCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Api api = client.api();
    JsonObject change = new JsonObject();
    change.addProperty("name", name);
    JsonObject renamed = api.patch(api.url("entries", entry), change);
    client
        .output(terminal)
        .row(
            Entries.COLUMNS,
            renamed,
            () -> terminal.line("Renamed '%s' to '%s'.".formatted(entry, name)));
  }
}
