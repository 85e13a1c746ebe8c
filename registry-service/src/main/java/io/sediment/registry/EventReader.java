package io.sediment.registry;

import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.log.KafkaSettings;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.WireFormat;
import io.sediment.schemas.log.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A consumer of the committed events that belongs to no group and never skips any. */
public final class EventReader implements AutoCloseable {
  public static final Duration BRIEFLY = Duration.ofMillis(10);

  private static final TopicPartition EVENTS = new TopicPartition(Topic.EVENTS.name(), 0);

  private final KafkaSettings kafka;
  private final KafkaConsumer<byte[], byte[]> consumer;

  /** A seek waits for the fetch that is under way, so a reader that seeks wants short ones. */
  public EventReader(KafkaSettings kafka, Duration longestFetch) {
    this.kafka = kafka;
    Map<String, Object> settings =
        kafka.with(
            Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "none",
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                10_000,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                4 << 20,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                (int) longestFetch.toMillis(),
                ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG,
                false));
    consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.assign(List.of(EVENTS));
  }

  public static Event decode(ConsumerRecord<byte[], byte[]> record) {
    return WireFormat.decode(Topic.EVENTS, record.headers(), record.value());
  }

  /** The offset after all that is written, open transactions included: reading waits those out. */
  public long end() {
    try (Admin admin = Admin.create(kafka.with(Map.of()))) {
      var ends = admin.listOffsets(Map.of(EVENTS, OffsetSpec.latest()));
      return Threads.await(ends.partitionResult(EVENTS).toCompletionStage().toCompletableFuture())
          .offset();
    }
  }

  public void seek(long offset) {
    consumer.seek(EVENTS, offset);
  }

  public long position() {
    return consumer.position(EVENTS);
  }

  public ConsumerRecords<byte[], byte[]> poll(Duration wait) {
    return consumer.poll(wait);
  }

  public Optional<Event> firstBetween(long start, long end) {
    seek(start);
    while (position() < end) {
      var records = poll(BRIEFLY).iterator();
      if (records.hasNext()) {
        return Optional.of(decode(records.next()));
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
