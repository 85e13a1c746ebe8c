package io.sediment.standalone.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a cluster's postmaster.pid says of the server that runs, or last ran, on it. */
record PidFile(long pid, String cluster, boolean ready) {
  static Path in(Path cluster) {
    return cluster.resolve("postmaster.pid");
  }

  /** Gives nothing if the file is absent or half written. */
  static Optional<PidFile> read(Path cluster) throws IOException {
    List<String> lines;
    try {
      lines =
          new String(Files.readAllBytes(in(cluster)), UTF_8)
              .lines()
              .map(String::stripTrailing)
              .toList();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
    Long pid = lines.size() < 2 ? null : Longs.tryParse(lines.get(0));
    return pid == null
        ? Optional.empty()
        : Optional.of(new PidFile(pid, lines.get(1), lines.contains("ready")));
  }

  /** False if the id has passed to another process, or if the folder is a copy of one in use. */
  boolean isServing(Path folder) throws IOException {
    boolean running =
        ProcessHandle.of(pid)
            .flatMap(process -> process.info().commandLine())
            .filter(command -> command.contains("postgres -D " + cluster + " "))
            .isPresent();
    Path original = Path.of(cluster);
    return running && (Files.notExists(original) || Files.isSameFile(original, folder));
  }
}
