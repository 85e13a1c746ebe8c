package io.sediment.ingest.table;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sediment.catalog.Lane;
import io.sediment.catalog.Outcomes;
import io.sediment.catalog.TableStorage;
import io.sediment.platform.database.Database;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.WireFormat;
import io.sediment.schemas.log.TableWrite;
import io.smallrye.common.annotation.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Takes the writes to tables, and hands each to its table's queue. */
@Singleton
final class WriteIntake {
  /** A record is a few words, and those of a table whose storage is down must not stop the rest. */
  private final Lane lane = new Lane("writer", 10_000);

  private final LoadingCache<String, WriteQueue> queues;

  WriteIntake(Database database, Publisher publisher, Outcomes outcomes, TableStorage tables) {
    // Evicting a busy queue would be harmless: it works on, fenced against its successor.
    queues =
        Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofHours(1))
            .<String, WriteQueue>evictionListener(
                (entry, queue, cause) -> requireNonNull(queue).retire())
            .build(
                entry ->
                    new WriteQueue(
                        new KafkaTableLog(entry, database, publisher, outcomes, tables), tables));
  }

  @Incoming("writes")
  @Blocking
  CompletionStage<Void> take(Message<byte[]> message) {
    ConsumerRecord<byte[], byte[]> record = Lane.recordOf(message);
    TableWrite write = WireFormat.decode(Topic.WRITES, record.headers(), record.value());
    return lane.admit(message, workers -> queues.get(write.getEntry()).add(write, workers));
  }

  @PreDestroy
  void stop() {
    lane.close();
  }
}
