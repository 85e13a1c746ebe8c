package io.sediment.cli;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "write", description = "Write a file's rows to a table, and create it if need be.")
final class WriteCommand implements Runnable {
  private static final String STANDARD_INPUT = "-";
  private static final int COLUMNS_SHOWN = 20;
  private static final List<Column> OUTCOME =
      Stream.of("version", "rows_written", "rows_removed").map(Column::number).toList();

  enum Mode {
    APPEND,
    OVERWRITE,
    UPSERT,
    UPDATE,
    DELETE;

    boolean creates() {
      return this != UPDATE && this != DELETE;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(index = "0", paramLabel = "TABLE", description = "A name or an id.")
  String table = "";

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "CSV, JSON Lines, Parquet or Arrow; - for standard input.")
  String file = "";

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "One of ${COMPLETION-CANDIDATES} (default: append).")
  Mode mode = Mode.APPEND;

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description = "A column that identifies the rows of a new table. Repeatable.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES} (default: by FILE's extension).")
  @Nullable FileFormat from;

  @Option(
      names = "--expected-version",
      paramLabel = "N",
      description = "Write only if the table is at this version.")
  @Nullable Long expectedVersion;

  @Option(
      names = "--request-id",
      paramLabel = "ID",
      description = "Makes a retry safe: an id that was used before changes nothing.")
  String requestId = Api.newRequestId();

  @Mixin ClientOptions client = new ClientOptions();

  private final Terminal terminal;

  WriteCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Api api = client.api();
    AtomicLong sentBytes = new AtomicLong();
    RequestBody body = body(sentBytes);
    JsonObject outcome =
        Progress.during(
            terminal,
            () -> "Writing: " + Text.size(sentBytes.get()) + " sent",
            () -> Outcomes.accepted(api.post(url(api), body, requestId)));
    client.output(terminal).row(OUTCOME, outcome, () -> summarize(api, outcome));
  }

  private HttpUrl url(Api api) {
    HttpUrl.Builder url = api.url("tables", table, "rows").newBuilder();
    url.addQueryParameter("mode", mode.toString());
    if (mode.creates()) {
      url.addQueryParameter("create", "true");
    }
    key.forEach(column -> url.addQueryParameter("key", column));
    Api.addIfGiven(url, "expected_version", expectedVersion);
    return url.build();
  }

  private RequestBody body(AtomicLong sentBytes) {
    boolean standard = file.equals(STANDARD_INPUT);
    long sizeBytes = standard ? LocalFile.UNKNOWN_SIZE : sizeOfFile();
    LocalFile source =
        standard ? new LocalFile("standard input", () -> System.in) : LocalFile.of(Path.of(file));
    return source.body(format().mediaType(), sizeBytes, sentBytes::addAndGet);
  }

  private long sizeOfFile() {
    try {
      BasicFileAttributes found = Files.readAttributes(Path.of(file), BasicFileAttributes.class);
      if (found.isDirectory()) {
        throw new CommandException("'%s' is a folder. Name one file.".formatted(file));
      }
      return found.isRegularFile() ? found.size() : LocalFile.UNKNOWN_SIZE;
    } catch (IOException failure) {
      throw CommandException.unreadable(file, failure);
    }
  }

  private FileFormat format() {
    if (from != null) {
      return from;
    } else if (file.equals(STANDARD_INPUT)) {
      throw new CommandException("Name the format of standard input, such as with --from csv.");
    }
    return FileFormat.ofFile(file)
        .orElseThrow(
            () ->
                new CommandException(
                    "The name '%s' does not tell a format. Give --from csv, jsonl, parquet or arrow; a workbook must first be saved as CSV, and an archive unpacked."
                        .formatted(file)));
  }

  private void summarize(Api api, JsonObject outcome) {
    String change =
        mode == Mode.DELETE
            ? "Deleted " + Text.count(Json.number(outcome, "rows_removed"), "row")
            : "Wrote " + Text.count(Json.number(outcome, "rows_written"), "row");
    long version = Json.number(outcome, "version");
    terminal.line("%s. '%s' is at version %d.".formatted(change, table, version));
    // The first write may have inferred the types, and a stray word makes numbers text.
    if (version <= 1) {
      List<JsonObject> columns = Json.rows(api.get(api.url("tables", table)), "columns");
      String more = columns.size() > COLUMNS_SHOWN ? ", …" : ".";
      terminal.line(
          columns.stream()
              .limit(COLUMNS_SHOWN)
              .map(column -> Json.text(column, "name") + " (" + Json.text(column, "type") + ")")
              .collect(Collectors.joining(", ", "Its columns are ", more)));
    }
  }
}
