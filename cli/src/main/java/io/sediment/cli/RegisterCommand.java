package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "register", description = "Add recordings to a dataset, and create it if need be.")
final class RegisterCommand implements Callable<Integer> {
  private static final List<Column> SOURCES =
      Stream.of("url", "segment", "layer", "status", "error").map(Column::text).toList();

  @Parameters(index = "0", paramLabel = "DATASET", description = "The dataset's name.")
  String dataset = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "PATH_OR_URL",
      description = "Files, folders, or s3:// objects or prefixes.")
  List<String> sources = new ArrayList<>();

  @Option(names = "--layer", paramLabel = "NAME", description = "The layer (default: base).")
  String layer = "base";

  @Option(
      names = "--on-duplicate",
      paramLabel = "MODE",
      description = "If a segment has that layer: ${COMPLETION-CANDIDATES} (default: error).")
  OnDuplicate onDuplicate = OnDuplicate.ERROR;

  @Option(
      names = "--segment",
      paramLabel = "ID",
      description = "The segment's id (default: the recording's).")
  @Nullable String segment;

  @Option(
      names = "--salvage",
      description = "Take the whole messages of a truncated file, as an incomplete layer.")
  boolean salvage;

  @Option(
      names = "--copy",
      description = "Upload the files that the server lacks, and register its copies.")
  boolean copy;

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  RegisterCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Api api = client.api();
    JsonObject outcome = copy ? registerCopies(api) : registerInPlace(api);
    client
        .output(terminal)
        .result(
            outcome, SOURCES, Outcomes.flatSources(outcome), () -> terminal.line(summary(outcome)));
    Outcomes.failures(outcome).forEach(terminal::error);
    return Json.number(outcome, "failed") == 0 ? 0 : 1;
  }

  private JsonObject registerInPlace(Api api) {
    JsonObject request = request(sources.stream().map(Locations::url).toList());
    HttpUrl url = api.url("datasets", dataset, "register");
    return Progress.during(
        terminal, () -> "Registering", () -> Outcomes.accepted(api.post(url, request)));
  }

  private JsonObject registerCopies(Api api) {
    List<LocalFile> files = Locations.recordings(sources).stream().map(LocalFile::of).toList();
    Uploads uploads = Uploads.send(api, files, terminal);
    if (client.format == Format.TABLE) {
      terminal.line(uploads.summary());
      terminal.flush();
    }
    return Progress.during(
        terminal,
        () -> "Registering",
        () -> uploads.register(api, dataset, request(uploads.urls())));
  }

  private JsonObject request(List<String> urls) {
    JsonObject request = new JsonObject();
    request.add("urls", Json.array(urls));
    request.addProperty("layer", layer);
    request.addProperty("on_duplicate", onDuplicate.toString());
    request.addProperty("salvage", salvage);
    if (segment != null) {
      request.addProperty("segment", segment);
    }
    return request;
  }

  private String summary(JsonObject outcome) {
    StringBuilder counts =
        new StringBuilder("Registered " + Text.count(Json.number(outcome, "registered"), "layer"));
    for (String status : List.of("skipped", "failed")) {
      if (Json.number(outcome, status) > 0) {
        counts.append(", ").append(Json.number(outcome, status)).append(' ').append(status);
      }
    }
    return "%s. '%s' is at version %s.".formatted(counts, dataset, Json.text(outcome, "version"));
  }
}
