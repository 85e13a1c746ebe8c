package io.sediment.cli;

import picocli.CommandLine.Option;

/** The options of a command that prints a server's reply. */
final class ClientOptions extends Connection {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES} (default: table).")
  Format format = Format.TABLE;

  Output output(Terminal terminal) {
    return new Output(format, terminal);
  }
}
