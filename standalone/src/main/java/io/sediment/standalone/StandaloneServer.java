package io.sediment.standalone;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import io.quarkus.runtime.Application;
import io.quarkus.runtime.Quarkus;
import io.sediment.cli.ServeOptions;
import io.sediment.cli.Server;
import io.sediment.standalone.host.DataFolder;
import io.sediment.standalone.host.Loopback;
import io.sediment.standalone.host.StartException;
import io.sediment.standalone.kafka.EmbeddedKafka;
import io.sediment.standalone.kafka.KafkaLog;
import io.sediment.standalone.postgres.EmbeddedPostgres;
import io.sediment.storage.ObjectUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts Kafka and PostgreSQL, runs the services on them, and stops all three in order. */
final class StandaloneServer implements Server {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(60);

  private volatile boolean stopping;

  @Override
  public int serve(ServeOptions options, Runnable onReady) {
    Loopback host = Loopback.of(options.host());
    Map<String, String> config = new HashMap<>(StorageOptions.config(options));
    var stopped = new CountDownLatch(1);
    // On a signal Quarkus stops the services, and the JVM must last until this thread is done.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stopping = true;
                  if (!awaitUninterruptibly(stopped, STOP_TIMEOUT)) {
                    System.err.println(
                        "The server did not stop in time. Its next start will recover.");
                  }
                },
                "await-stop"));
    try (DataFolder data = DataFolder.lock(options.data())) {
      String httpAddress = host.withPort(host.claim(options.port(), "--port"));
      String kafkaAddress = host.withPort(kafkaPort(options, host));
      KafkaLog.divert(data);
      NativeLibraries.unpackInto(data.scratch());
      try (var postgres = new EmbeddedPostgres(data);
          var kafka = new EmbeddedKafka(data, kafkaAddress)) {
        config.putIfAbsent(StorageOptions.URL_KEY, ObjectUrl.of(data.storage()).toString());
        config.put("quarkus.http.host", host.host());
        config.put("quarkus.http.port", Integer.toString(options.port()));
        config.put("quarkus.datasource.jdbc.url", postgres.jdbcUrl());
        config.put("quarkus.datasource.username", EmbeddedPostgres.USER);
        config.put("quarkus.datasource.password", postgres.password());
        config.put("kafka.bootstrap.servers", kafkaAddress);
        config.put("kafka-streams.state.dir", data.streams().toString());
        config.put("sediment.schema-registry.url", "http://" + httpAddress + "/schema-registry");
        config.put("sediment.standalone.schemas-file", data.schemas().toString());
        // Unescaped, a dollar sign in a path would start a config expression.
        config.forEach((key, value) -> System.setProperty(key, value.replace("$", "\\$")));

        Parallel.run(kafka::start, postgres::start, StandaloneServer::loadServices);
        if (stopping) {
          return 0;
        }
        Readiness.whenReady(httpAddress, onReady);
        return runServices(postgres);
      }
    } catch (IOException e) {
      throw new StartException(
          "The data folder %s cannot be used (%s).".formatted(options.data(), e), e);
    } finally {
      stopped.countDown();
    }
  }

  private static int kafkaPort(ServeOptions options, Loopback host) {
    if (options.kafkaPort().isEmpty()) {
      return host.freePort();
    }
    int port = options.kafkaPort().getAsInt();
    if (port == options.port()) {
      throw new StartException(
          "--port and --kafka-port are both %d: choose two ports.".formatted(port));
    }
    return host.claim(port, "--kafka-port");
  }

  /** Runs Quarkus's static initialization, which connects to nothing, ahead of its start. */
  private static void loadServices() {
    try {
      Class.forName(
          Application.APP_CLASS_NAME, true, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException | ExceptionInInitializerError e) {
      throw new StartException(
          "The services could not be loaded (%s).".formatted(Throwables.getRootCause(e)), e);
    }
  }

  private int runServices(EmbeddedPostgres postgres) {
    // Ctrl-C reaches PostgreSQL too, and perhaps first, so its end is judged a moment later.
    var unused =
        postgres
            .onExit()
            .thenAcceptAsync(
                reason -> {
                  if (!stopping) {
                    System.err.println(reason);
                    Quarkus.asyncExit(1);
                  }
                },
                CompletableFuture.delayedExecutor(1, SECONDS));
    var status = new AtomicInteger();
    Quarkus.run(
        null,
        (code, failure) -> {
          status.set(code);
          // Quarkus logs it only if its logging had started.
          if (failure != null) {
            System.err.println("The services failed: " + Throwables.getRootCause(failure));
          }
        });
    stopping = true;
    return status.get();
  }
}
