package io.sediment.standalone.schemas;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.primitives.Ints;
import io.sediment.standalone.host.DurableFiles;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Avro schemas by subject, in one file. A schema keeps one id for good, under any subject. */
@Singleton
final class SchemaStore {
  record Version(String subject, int version, int id, String schema) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path file;
  private volatile List<Version> versions;

  SchemaStore(@ConfigProperty(name = "sediment.standalone.schemas-file") Path file)
      throws IOException {
    this.file = file;
    this.versions =
        Files.exists(file)
            ? List.of(JSON.readValue(Files.readString(file), Version[].class))
            : List.of();
  }

  /** The id is on disk before it is returned, since records in the log will name it. */
  synchronized Version register(String subject, String text) throws IOException {
    String schema = normalize(text);
    List<Version> earlier = of(subject).toList();
    Optional<Version> known = withSchema(earlier, schema);
    if (known.isPresent()) {
      return known.get();
    }
    int id =
        withSchema(versions, schema)
            .map(Version::id)
            .orElseGet(() -> versions.stream().mapToInt(Version::id).max().orElse(0) + 1);
    var added = new Version(subject, earlier.size() + 1, id, schema);
    List<Version> next = Stream.concat(versions.stream(), Stream.of(added)).toList();
    DurableFiles.write(file, JSON.writeValueAsString(next));
    versions = next;
    return added;
  }

  Version lookUp(String subject, String text) {
    return withSchema(versions(subject), normalize(text))
        .orElseThrow(
            () ->
                new RegistryException(
                    RegistryException.NO_SCHEMA,
                    "Subject '%s' does not have this schema. Register it first."
                        .formatted(subject)));
  }

  String schema(int id) {
    return versions.stream()
        .filter(version -> version.id() == id)
        .findFirst()
        .map(Version::schema)
        .orElseThrow(
            () ->
                new RegistryException(
                    RegistryException.NO_SCHEMA, "No schema has the id %d.".formatted(id)));
  }

  List<String> subjects() {
    return versions.stream().map(Version::subject).distinct().sorted().toList();
  }

  List<Version> versions(String subject) {
    List<Version> found = of(subject).toList();
    if (found.isEmpty()) {
      throw new RegistryException(
          RegistryException.NO_SUBJECT, "There is no subject '%s'.".formatted(subject));
    }
    return found;
  }

  /** The name is a number from 1, or "latest" or -1 for the last. */
  Version version(String subject, String name) {
    List<Version> found = versions(subject);
    Integer number =
        name.equals("latest") || name.equals("-1")
            ? Integer.valueOf(found.size())
            : Ints.tryParse(name);
    if (number == null || number < 1 || number > found.size()) {
      throw new RegistryException(
          RegistryException.NO_VERSION,
          "Subject '%s' has versions 1 to %d, and no version '%s'."
              .formatted(subject, found.size(), name));
    }
    return found.get(number - 1);
  }

  private Stream<Version> of(String subject) {
    return versions.stream().filter(version -> version.subject().equals(subject));
  }

  private static Optional<Version> withSchema(List<Version> candidates, String schema) {
    return candidates.stream().filter(version -> version.schema().equals(schema)).findFirst();
  }

  private static String normalize(String text) {
    try {
      return new Schema.Parser().parse(text).toString();
    } catch (RuntimeException e) {
      // The parser reports some mistakes, such as an undefined name, as a NullPointerException.
      throw new RegistryException(
          RegistryException.INVALID_SCHEMA,
          "This is not an Avro schema (%s).".formatted(e.getMessage()));
    }
  }
}
