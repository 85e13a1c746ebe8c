package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Set;
import okhttp3.HttpUrl;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "ls", description = "List the entries. Dotted names show as folders.")
final class ListCommand implements Runnable {
  @Option(names = "--hidden", description = "Also list hidden entries, such as blueprints.")
  boolean hidden;

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  ListCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Api api = client.api();
    HttpUrl.Builder url = api.url("entries").newBuilder();
    if (hidden) {
      url.addQueryParameter("hidden", "true");
    }
    List<JsonObject> entries = api.list(url.build(), "entries");
    List<JsonObject> shown = entries.stream().map(Entries::forPeople).toList();
    List<Column> brief =
        Entries.columnsOf(shown).stream()
            .filter(column -> !Set.of("id", "created_at").contains(column.key()))
            .toList();
    Output output = client.output(terminal);
    output.rows(
        Entries.COLUMNS,
        entries,
        () ->
            output.table(
                brief,
                Entries.inFolders(shown),
                "The catalog is empty. Add recordings with 'sediment register DATASET PATH', or rows with 'sediment write TABLE FILE'."));
  }
}
