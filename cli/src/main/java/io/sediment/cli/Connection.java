package io.sediment.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of every command that talks to a server. */
class Connection {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The server (default: SEDIMENT_URL, or else http://127.0.0.1:51234).")
  @Nullable String url = System.getenv("SEDIMENT_URL");

  Api api() {
    return new Api(url == null || url.isEmpty() ? ServerAddress.DEFAULT : ServerAddress.parse(url));
  }
}
