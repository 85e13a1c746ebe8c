package io.sediment.formats;

import io.sediment.rows.ArrowStreams;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The forms that rows take outside Sediment. */
public enum Format {
  ARROW("application/vnd.apache.arrow.stream", "application/vnd.apache.arrow.file"),
  PARQUET("application/vnd.apache.parquet", "application/x-parquet"),
  JSONL("application/x-ndjson", "application/jsonl", "application/json"),
  CSV("text/csv", "text/tab-separated-values");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> mediaTypes;

  Format(String... mediaTypes) {
    this.mediaTypes = List.of(mediaTypes);
  }

  /** The format of a Content-Type, whatever its letter case and parameters. */
  public static Optional<Format> ofMediaType(String mediaType) {
    String bare = mediaType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    return Arrays.stream(values()).filter(format -> format.mediaTypes.contains(bare)).findFirst();
  }

  public static Optional<Format> ofName(String name) {
    return Arrays.stream(values())
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst();
  }

  public String mediaType() {
    return mediaTypes.get(0);
  }

  /**
   * Reads an untrusted body. All but Arrow are first copied to a temporary file, which goes when
   * the rows are closed.
   *
   * @param expected the schema of the table that the rows are for, if it exists. Text is parsed as
   *     its types, and the types of any other columns are inferred from all of their values.
   * @throws DataException here or from the rows, if the body is malformed or a value does not fit
   */
  public Rows read(InputStream body, @Nullable Schema expected, BufferAllocator allocator) {
    Schema known = expected == null ? new Schema(List.of()) : expected;
    return switch (this) {
      case ARROW -> ArrowStreams.read(body, allocator);
      case PARQUET -> Spool.read(body, file -> ParquetInput.read(file, known, allocator));
      case JSONL -> Spool.read(body, file -> JsonInput.read(file, known, allocator));
      case CSV -> Spool.read(body, file -> CsvInput.read(file, known, allocator));
    };
  }

  /** Writes the rows that are left, and throws whatever they throw. Closes neither argument. */
  public void write(Rows rows, OutputStream out) {
    try {
      switch (this) {
        case ARROW -> ArrowStreams.write(rows, out);
        case PARQUET -> ParquetOutput.write(rows, out);
        case JSONL -> JsonOutput.write(rows, out);
        case CSV -> CsvOutput.write(rows, out);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
