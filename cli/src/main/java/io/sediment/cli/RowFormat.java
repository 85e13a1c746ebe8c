package io.sediment.cli;

import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import okio.BufferedSink;
import okio.BufferedSource;

/** The formats that rows are printed in. The first two are made here, from JSON Lines. */
enum RowFormat {
  TABLE,
  JSON,
  JSONL,
  CSV,
  PARQUET,
  ARROW;

  static Optional<RowFormat> ofFile(String name) {
    return Optional.ofNullable(
        switch (Text.extension(name)) {
          case "txt" -> TABLE;
          case "json" -> JSON;
          case "jsonl", "ndjson" -> JSONL;
          case "csv" -> CSV;
          case "parquet", "pq" -> PARQUET;
          case "arrow", "arrows" -> ARROW;
          default -> null;
        });
  }

  /** What to ask the server for. */
  RowFormat sent() {
    return this == TABLE || this == JSON ? JSONL : this;
  }

  boolean isBinary() {
    return this == PARQUET || this == ARROW;
  }

  void print(BufferedSource reply, BufferedSink out) throws IOException {
    switch (this) {
      case TABLE -> RowPages.print(reply, out);
      case JSON -> printArray(reply, out);
      case JSONL, CSV, PARQUET, ARROW -> out.writeAll(reply);
    }
  }

  private static void printArray(BufferedSource lines, BufferedSink out) throws IOException {
    out.writeUtf8("[");
    for (String separator = "\n"; !lines.exhausted(); separator = ",\n") {
      out.writeUtf8(separator).writeUtf8(lines.readUtf8LineStrict());
    }
    out.writeUtf8("\n]\n");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
