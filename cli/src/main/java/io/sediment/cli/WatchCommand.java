package io.sediment.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "watch",
    description = {
      "Have the server register each new file of a folder or prefix.",
      "With no folder, list the watches and the files that failed."
    })
final class WatchCommand implements Runnable {
  private static final List<Column> WATCHES =
      List.of(
          Column.text("dataset"),
          Column.text("url"),
          Column.text("layer"),
          Column.text("on_duplicate"),
          Column.number("registered"),
          Column.number("failed"));

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "DATASET",
      description = "The dataset's name.")
  @Nullable String dataset;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FOLDER_OR_PREFIX",
      description = "A folder that the server can read, or an s3:// prefix.")
  @Nullable String folder;

  @Option(names = "--layer", paramLabel = "NAME", description = "The layer (default: base).")
  @Nullable String layer;

  @Option(
      names = "--on-duplicate",
      paramLabel = "MODE",
      description = "If a segment has that layer: ${COMPLETION-CANDIDATES} (default: skip).")
  OnDuplicate onDuplicate = OnDuplicate.SKIP;

  @Option(
      names = "--stop",
      description = "End the dataset's watches, or only those of that folder or layer.")
  boolean stop;

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  WatchCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Api api = client.api();
    Output output = client.output(terminal);
    if (stop) {
      stop(api, output);
    } else if (dataset != null && folder != null) {
      start(api, output, dataset, folder);
    } else {
      List<JsonObject> watches = matching(api);
      print(output, watches, () -> describe(output, watches));
    }
  }

  private void start(Api api, Output output, String name, String source) {
    JsonObject request = new JsonObject();
    request.addProperty("url", Locations.url(source));
    request.addProperty("layer", Objects.requireNonNullElse(layer, "base"));
    request.addProperty("on_duplicate", onDuplicate.toString());
    JsonObject watch = api.post(api.url("datasets", name, "watches"), request);
    output.result(
        watch, WATCHES, counted(List.of(watch)), () -> terminal.line("Watching " + label(watch)));
  }

  private void stop(Api api, Output output) {
    if (dataset == null) {
      throw new CommandException("Say whose watches to stop: 'sediment watch DATASET --stop'.");
    }
    List<JsonObject> watches = matching(api);
    if (watches.isEmpty()) {
      throw new CommandException(
          "Dataset '%s' has no such watch. 'sediment watch' lists them all.".formatted(dataset));
    }
    watches.forEach(watch -> api.delete(api.url("watches", Json.text(watch, "id"))));
    print(
        output,
        watches,
        () -> watches.forEach(watch -> terminal.line("Stopped watching " + label(watch))));
  }

  private List<JsonObject> matching(Api api) {
    return Json.rows(api.get(api.url("watches")), "watches").stream()
        .filter(this::matches)
        .toList();
  }

  private boolean matches(JsonObject watch) {
    return (dataset == null || dataset.equals(Json.text(watch, "dataset")))
        && (layer == null || layer.equals(Json.text(watch, "layer")))
        && (folder == null || Locations.sameFolder(Locations.url(folder), Json.text(watch, "url")));
  }

  private static void print(Output output, List<JsonObject> watches, Runnable readable) {
    JsonArray reply = new JsonArray();
    watches.forEach(reply::add);
    output.result(reply, WATCHES, counted(watches), readable);
  }

  private void describe(Output output, List<JsonObject> watches) {
    output.table(
        WATCHES, counted(watches), "No watches. Start one with 'sediment watch DATASET FOLDER'.");
    List<JsonObject> failures =
        watches.stream().flatMap(watch -> Json.rows(watch, "failures").stream()).toList();
    if (!failures.isEmpty()) {
      terminal.line("");
      terminal.line(Text.count(failures.size(), "file") + " failed:");
      Tables.aligned(List.of(Column.text("url"), Column.text("detail")), failures)
          .forEach(terminal::line);
    }
  }

  private static List<JsonObject> counted(List<JsonObject> watches) {
    List<JsonObject> rows = watches.stream().map(JsonObject::deepCopy).toList();
    rows.forEach(row -> row.addProperty("failed", Json.rows(row, "failures").size()));
    return rows;
  }

  private static String label(JsonObject watch) {
    return "%s for layer '%s' of '%s'."
        .formatted(
            Locations.readable(Json.text(watch, "url")),
            Json.text(watch, "layer"),
            Json.text(watch, "dataset"));
  }
}
