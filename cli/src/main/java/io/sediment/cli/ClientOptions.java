package io.sediment.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that talks to a server. */
final class ClientOptions {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The server (default: SEDIMENT_URL, or else http://127.0.0.1:51234).")
  @Nullable String url = System.getenv("SEDIMENT_URL");

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES} (default: table).")
  Format format = Format.TABLE;

  Api api() {
    return new Api(url == null || url.isEmpty() ? ServerAddress.DEFAULT : ServerAddress.parse(url));
  }

  Output output(Terminal terminal) {
    return new Output(format, terminal);
  }
}
