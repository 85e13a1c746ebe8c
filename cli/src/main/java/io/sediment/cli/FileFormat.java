package io.sediment.cli;

import java.util.Locale;
import java.util.Optional;
import okhttp3.MediaType;

/** The formats that the server reads rows from. */
enum FileFormat {
  CSV("text/csv"),
  JSONL("application/x-ndjson"),
  PARQUET("application/vnd.apache.parquet"),
  ARROW("application/vnd.apache.arrow.stream");

  private final String mediaType;

  FileFormat(String mediaType) {
    this.mediaType = mediaType;
  }

  static Optional<FileFormat> ofFile(String name) {
    return Optional.ofNullable(
        switch (Text.extension(name)) {
          case "csv", "tsv" -> CSV;
          case "jsonl", "ndjson", "json" -> JSONL;
          case "parquet", "pq" -> PARQUET;
          case "arrow", "arrows", "feather", "ipc" -> ARROW;
          default -> null;
        });
  }

  MediaType mediaType() {
    return MediaType.get(mediaType);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
