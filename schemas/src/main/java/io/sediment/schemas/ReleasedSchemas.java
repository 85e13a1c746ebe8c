package io.sediment.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** Every schema that a release wrote with, so that the log outlives any schema registry. */
final class ReleasedSchemas {
  private ReleasedSchemas() {}

  static Schema find(long fingerprint) {
    return all().stream()
        .filter(schema -> SchemaNormalization.parsingFingerprint64(schema) == fingerprint)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "A newer Sediment wrote this data (schema %016x). Upgrade to read it."
                        .formatted(fingerprint)));
  }

  static List<Schema> all() {
    try (InputStream lines = ReleasedSchemas.class.getResourceAsStream("released.jsonl")) {
      return new String(requireNonNull(lines).readAllBytes(), UTF_8)
          .lines()
          .map(line -> new Schema.Parser().parse(line))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
