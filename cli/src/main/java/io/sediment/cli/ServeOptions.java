package io.sediment.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} and {@code demo}. */
public final class ServeOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the catalog is kept (default: ./${DEFAULT-VALUE}).")
  Path data = Path.of("sediment-data");

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port for gRPC and REST (default: ${DEFAULT-VALUE}).")
  int port = ServerAddress.DEFAULT_PORT;

  @Option(
      names = "--kafka-port",
      paramLabel = "N",
      description = "The port for Kafka clients (default: a free one).")
  @Nullable Integer kafkaPort;

  @Option(
      names = "--storage",
      paramLabel = "URL",
      description = "A folder or s3:// prefix for uploads and indexes (default: DIR/storage).")
  @Nullable String storage;

  @Option(
      names = "--host",
      paramLabel = "ADDR",
      description = "The address to listen on (default: ${DEFAULT-VALUE}).")
  String host = ServerAddress.DEFAULT_HOST;

  @Option(
      names = "--allow",
      paramLabel = "ROOT",
      description = "Register only from these folders or prefixes, and the storage locations.")
  List<String> allow = new ArrayList<>();

  @Option(
      names = "--location",
      paramLabel = "ALIAS=URL",
      description = "A named storage location that clients may upload to.")
  Map<String, String> locations = new LinkedHashMap<>();

  @Option(
      names = "--read-only-location",
      paramLabel = "ALIAS=URL",
      description = "A named storage location that is never written to.")
  Map<String, String> readOnlyLocations = new LinkedHashMap<>();

  /** The data folder, as an absolute path. */
  public Path data() {
    return Locations.absolute(data);
  }

  public int port() {
    return port;
  }

  public OptionalInt kafkaPort() {
    return kafkaPort == null ? OptionalInt.empty() : OptionalInt.of(kafkaPort);
  }

  /** A path or a URL as the user typed it, as are the roots and locations. */
  public Optional<String> storage() {
    return Optional.ofNullable(storage);
  }

  public String host() {
    return host;
  }

  public List<String> allow() {
    return List.copyOf(allow);
  }

  public Map<String, String> locations() {
    return Map.copyOf(locations);
  }

  public Map<String, String> readOnlyLocations() {
    return Map.copyOf(readOnlyLocations);
  }

  ServerAddress address() {
    return ServerAddress.of(host, port);
  }

  /** Refuses what no server could run with, before one is started. */
  void check() {
    checkPort("--port", port);
    kafkaPort().ifPresent(number -> checkPort("--kafka-port", number));
    if (data.toString().isEmpty()) {
      throw new CommandException("--data is empty. Name a folder, or leave the option out.");
    }
    for (String alias : locations.keySet()) {
      if (readOnlyLocations.containsKey(alias)) {
        throw new CommandException(
            "Location '%s' is given both as writable and as read-only. Choose one."
                .formatted(alias));
      }
    }
  }

  private static void checkPort(String option, int number) {
    if (number < 1 || number > 65_535) {
      throw new CommandException("%s must be from 1 to 65535, not %d.".formatted(option, number));
    }
  }
}
