package io.sediment.standalone.postgres;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import io.sediment.standalone.host.DataFolder;
import io.sediment.standalone.host.DurableFiles;
import io.sediment.standalone.host.Loopback;
import io.sediment.standalone.host.StartException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL as a child process. It is run directly, because the library that usually runs these
 * binaries makes a cluster that lets anyone in without a password.
 */
public final class EmbeddedPostgres implements Closeable {
  public static final String USER = "sediment";

  private static final List<String> SETTINGS =
      List.of(
          "listen_addresses=" + Loopback.INTERNAL_HOST,
          "unix_socket_directories=",
          "fsync=on",
          "synchronous_commit=on",
          "shared_buffers=64MB",
          "min_wal_size=32MB",
          // Bounds the recovery after a crash.
          "max_wal_size=256MB",
          // Files in the cluster are cleared at start, unlike those in /dev/shm.
          "dynamic_shared_memory_type=mmap",
          "max_parallel_workers_per_gather=0",
          "max_logical_replication_workers=0",
          "io_method=sync",
          "jit=off",
          "log_checkpoints=off");

  private final Path folder;
  private final Path cluster;
  private final Path passwordFile;
  private final Path log;
  private final int port = Loopback.freeInternalPort();
  private final String password;
  private final CompletableFuture<String> exit = new CompletableFuture<>();
  private @Nullable Programs programs;
  private @Nullable Process process;

  /** Settles the address and the password, and starts nothing. */
  public EmbeddedPostgres(DataFolder data) throws IOException {
    this.folder = Files.createDirectories(data.postgres());
    this.cluster = folder.resolve("cluster");
    this.passwordFile = folder.resolve("password");
    this.log = data.logs().resolve("postgres.log");
    if (Files.notExists(cluster)) {
      byte[] secret = new byte[24];
      new SecureRandom().nextBytes(secret);
      DurableFiles.write(passwordFile, HexFormat.of().formatHex(secret));
    }
    this.password = Files.readString(passwordFile).strip();
  }

  public String jdbcUrl() {
    return "jdbc:postgresql://%s:%s/postgres?sslmode=disable"
        .formatted(Loopback.INTERNAL_HOST, port);
  }

  public String password() {
    return password;
  }

  /** Completes, with a sentence that says so, when the process ends. */
  public CompletableFuture<String> onExit() {
    return exit;
  }

  /** Returns once the database takes connections. */
  public synchronized void start() throws IOException {
    Path binaries = Binaries.unpack(folder);
    var tools = new Programs(binaries, Account.choose(binaries.resolve("postgres")), log);
    programs = tools;
    if (Files.notExists(cluster)) {
      initialize(tools);
    }
    tools.account().adopt(cluster);
    clearPredecessor(tools);
    List<String> arguments =
        new ArrayList<>(List.of("-D", cluster.toString(), "-p", Integer.toString(port)));
    SETTINGS.forEach(setting -> arguments.add("--" + setting));
    Process started = tools.start("postgres", arguments);
    process = started;
    var unused =
        started
            .onExit()
            .thenRun(() -> exit.complete(tools.explainExit("postgres", started.exitValue())));
    while (PidFile.read(cluster)
        .filter(file -> file.pid() == started.pid() && file.ready())
        .isEmpty()) {
      if (exit.isDone()) {
        throw new StartException(exit.join());
      }
      sleepUninterruptibly(Duration.ofMillis(20));
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (programs != null && process != null && process.isAlive()) {
      // SIGTERM, the only signal that Java sends, would wait for every client to leave.
      programs.start("pg_ctl", List.of("kill", "INT", Long.toString(process.pid())));
      exit.join();
    }
  }

  private void initialize(Programs tools) throws IOException {
    Path draft = Files.createDirectory(DurableFiles.draftOf(cluster));
    tools.account().adopt(draft);
    tools.run(
        "initdb",
        "--pgdata=" + draft,
        "--username=" + USER,
        "--pwfile=" + passwordFile,
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C",
        "--no-instructions");
    DurableFiles.publish(draft, cluster);
  }

  /** PostgreSQL outlives a server that is killed outright. */
  private void clearPredecessor(Programs tools) throws IOException {
    Optional<PidFile> previous = PidFile.read(cluster);
    if (previous.isPresent() && previous.get().isServing(cluster)) {
      tools.run("pg_ctl", "stop", "--pgdata=" + cluster, "--mode=fast");
    } else if (previous.isEmpty() || ProcessHandle.of(previous.get().pid()).isPresent()) {
      // PostgreSQL would take any process with that id for a rival. If there is none, the file
      // stays, so that it can check for backends that are still writing.
      Files.deleteIfExists(PidFile.in(cluster));
    }
  }
}
