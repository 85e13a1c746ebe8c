package io.sediment.registry.projection;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.log.KafkaSettings;
import io.sediment.platform.log.Topic;
import io.sediment.registry.EventReader;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.RequestDecided;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Copies the events into PostgreSQL, whole requests at a time. It skips none: on any failure it
 * reports that it is not ready, and starts again from the offset that the database holds.
 */
@Readiness
@Singleton
final class Projector implements HealthCheck {
  private static final Logger LOG = Logger.getLogger(Projector.class);
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration RETRY_AFTER = Duration.ofSeconds(1);

  private final KafkaSettings kafka;
  private final DataSource connections;
  private volatile @Nullable String obstacle = "starting";
  private volatile boolean stopping;
  private @Nullable Thread thread;

  Projector(KafkaSettings kafka, DataSource connections) {
    this.kafka = kafka;
    this.connections = connections;
  }

  void start(@Observes StartupEvent start) {
    thread = Threads.start("projector", this::run);
  }

  void stop(@Observes ShutdownEvent stop) throws InterruptedException {
    stopping = true;
    requireNonNull(thread).join(RETRY_AFTER.multipliedBy(5).toMillis());
  }

  @Override
  public HealthCheckResponse call() {
    String cause = obstacle;
    var response = HealthCheckResponse.named("projector").status(cause == null);
    return (cause == null ? response : response.withData("cause", cause)).build();
  }

  private void run() {
    while (!stopping) {
      try (var events = new EventReader(kafka, POLL);
          Connection connection = connections.getConnection()) {
        follow(events, new Projection(connection));
      } catch (SQLException | RuntimeException | OutOfMemoryError e) {
        if (!e.toString().equals(obstacle)) {
          LOG.error("The projection has stopped, and will be tried again", e);
        }
        obstacle = e.toString();
        Uninterruptibles.sleepUninterruptibly(RETRY_AFTER);
      }
    }
  }

  private void follow(EventReader events, Projection projection) throws SQLException {
    long offset = projection.offset();
    long end = events.end();
    if (end < offset) {
      throw new IllegalStateException(
          "%s ends before what PostgreSQL has read of it. Restore the topic from a backup."
              .formatted(Topic.EVENTS.name()));
    }
    events.seek(offset);

    var pending = new ArrayList<Event>();
    while (!stopping) {
      if (events.position() >= end) {
        obstacle = null;
      }
      int whole = 0;
      for (ConsumerRecord<byte[], byte[]> record : events.poll(POLL)) {
        Event event = EventReader.decode(record);
        pending.add(event);
        if (event.getChange() instanceof RequestDecided) {
          whole = pending.size();
          offset = record.offset() + 1;
        }
      }
      if (whole > 0) {
        List<Event> requests = pending.subList(0, whole);
        boolean committed = projection.commit(requests, offset);
        requests.clear();
        if (!committed) {
          // The standby's projector got there first.
          pending.clear();
          events.seek(projection.offset());
        }
      }
    }
  }
}
