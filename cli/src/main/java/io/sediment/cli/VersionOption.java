package io.sediment.cli;

import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses a past version. Picocli's standard options use the same name, so --help is here too. */
final class VersionOption {
  @Option(
      names = "--version",
      paramLabel = "N",
      description = "The version to read (default: the current one).")
  @Nullable Long version;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help message and exit.")
  boolean help;

  void addTo(HttpUrl.Builder url) {
    Api.addIfGiven(url, "version", version);
  }
}
