package io.sediment.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.database.Database;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.postgresql.PGConnection;

/**
 * Hears when the projection moves. To wait for something: take {@link #next}, query, and only then
 * wait, so that no commit falls in between.
 */
@Default
@Readiness
@Singleton
public final class Commits implements HealthCheck {
  private static final int LISTEN_MILLIS = 500;

  private final DataSource connections;
  private final AtomicReference<CountDownLatch> next = new AtomicReference<>(new CountDownLatch(1));
  private volatile boolean listening;
  private volatile boolean stopping;

  Commits(DataSource connections) {
    this.connections = connections;
  }

  @Produces
  @Singleton
  Database database() {
    return new Database(connections);
  }

  /** Opens at the next commit, and sometimes with none. */
  public CountDownLatch next() {
    return requireNonNull(next.get());
  }

  void wake() {
    next.getAndSet(new CountDownLatch(1)).countDown();
  }

  void start(@Observes StartupEvent start) {
    Threads.start("commits", this::listen);
  }

  void stop(@Observes ShutdownEvent stop) {
    stopping = true;
  }

  @Override
  public HealthCheckResponse call() {
    return HealthCheckResponse.named("commits").status(listening).build();
  }

  private void listen() {
    while (!stopping) {
      try (Connection connection = connections.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("LISTEN " + Database.CHANNEL);
        listening = true;
        // Commits went unheard while there was no connection.
        wake();
        PGConnection postgres = connection.unwrap(PGConnection.class);
        while (!stopping) {
          if (postgres.getNotifications(LISTEN_MILLIS).length > 0) {
            wake();
          }
        }
      } catch (SQLException lost) {
        listening = false;
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(LISTEN_MILLIS));
      }
    }
  }
}
