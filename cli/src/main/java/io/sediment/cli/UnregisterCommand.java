package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "unregister", description = "Take segments or layers out of a dataset.")
final class UnregisterCommand implements Runnable {
  private static final List<Column> COLUMNS =
      List.of(
          Column.text("request"),
          Column.text("entry"),
          Column.number("version"),
          Column.number("removed"));

  @Parameters(paramLabel = "DATASET", description = "A name or an id.")
  String dataset = "";

  @Option(names = "--segment", paramLabel = "ID", description = "Which segments (default: all).")
  List<String> segments = new ArrayList<>();

  @Option(names = "--layer", paramLabel = "NAME", description = "Which layers (default: all).")
  List<String> layers = new ArrayList<>();

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  UnregisterCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (segments.isEmpty() && layers.isEmpty()) {
      throw new CommandException(
          "Say what to unregister, with --segment or --layer. 'sediment rm' deletes a whole dataset.");
    }
    JsonObject request = new JsonObject();
    if (!segments.isEmpty()) {
      request.add("segments", Json.array(segments));
    }
    if (!layers.isEmpty()) {
      request.add("layers", Json.array(layers));
    }
    Api api = client.api();
    JsonObject outcome =
        Outcomes.accepted(api.post(api.url("datasets", dataset, "unregister"), request));
    String summary =
        "Unregistered %s. '%s' is at version %s."
            .formatted(
                Text.count(Json.number(outcome, "removed"), "layer"),
                dataset,
                Json.text(outcome, "version"));
    client.output(terminal).row(COLUMNS, outcome, () -> terminal.line(summary));
  }
}
