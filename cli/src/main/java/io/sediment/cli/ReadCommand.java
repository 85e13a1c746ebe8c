package io.sediment.cli;

import java.util.ArrayList;
import java.util.List;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "read", description = "Print a table's rows, or save them to a file.")
final class ReadCommand implements Runnable {
  @Parameters(paramLabel = "TABLE", description = "A name or an id.")
  String table = "";

  @Option(
      names = "--column",
      paramLabel = "NAME",
      description = "A column to read. Repeatable (default: all).")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "PREDICATE",
      description = "Only the rows for which this SQL holds, such as \"score > 0.5\".")
  @Nullable String where;

  @Option(names = "--limit", paramLabel = "N", description = "At most this many rows.")
  @Nullable Long limit;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description = "Read the table as it was at a time, such as 2026-01-31T09:30:00Z.")
  @Nullable String at;

  @Mixin VersionOption version = new VersionOption();

  @Mixin RowOptions rows = new RowOptions();

  private final Terminal terminal;

  ReadCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Api api = rows.api();
    HttpUrl.Builder url = api.url("tables", table, "rows").newBuilder();
    columns.forEach(column -> url.addQueryParameter("column", column));
    Api.addIfGiven(url, "where", where);
    Api.addIfGiven(url, "limit", limit);
    Api.addIfGiven(url, "at", at);
    version.addTo(url);
    rows.print(api, url, null, terminal);
  }
}
