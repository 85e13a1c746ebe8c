package io.sediment.cli;

import com.google.gson.JsonObject;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that prints rows. */
final class RowOptions extends Connection {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES} (default: by FILE's extension, or table).")
  @Nullable RowFormat format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to this file, which appears only once it is whole.")
  String output = Download.STANDARD_OUTPUT;

  /**
   * @param question the body to post, if the URL does not say it all
   */
  void print(Api api, HttpUrl.Builder url, @Nullable JsonObject question, Terminal terminal) {
    RowFormat chosen = format == null ? formatOfOutput() : format;
    url.addQueryParameter("format", chosen.sent().toString());
    new Download(output, chosen.isBinary(), terminal)
        .run(api, url.build(), question, chosen::print);
  }

  private RowFormat formatOfOutput() {
    if (output.equals(Download.STANDARD_OUTPUT)) {
      return RowFormat.TABLE;
    }
    return RowFormat.ofFile(output)
        .orElseThrow(
            () ->
                new CommandException(
                    "The name '%s' does not tell a format. End it in .csv, .json, .jsonl, .parquet or .arrow, or give --format."
                        .formatted(output)));
  }
}
