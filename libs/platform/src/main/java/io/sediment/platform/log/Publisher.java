package io.sediment.platform.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.Startup;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Limits;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.MaintainTable;
import io.sediment.schemas.log.TableWrite;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Sends records to the log. Each future completes once the broker has them on disk. */
@Startup
@Singleton
public final class Publisher {
  private final WireFormat wire;
  private final KafkaProducer<byte[], byte[]> producer;

  /** The longest wait is for room in the producer's buffer, or for its first word from Kafka. */
  Publisher(
      KafkaSettings kafka,
      SchemaRegistry schemas,
      @ConfigProperty(name = "sediment.publisher.longest-wait", defaultValue = "30s")
          Duration longestWait) {
    wire = new WireFormat(schemas::idOf);
    // It never gives up on a record, or a later one could overtake it.
    Map<String, Object> settings =
        kafka.with(
            Map.of(
                ProducerConfig.LINGER_MS_CONFIG,
                0,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                longestWait.toMillis(),
                ProducerConfig.BATCH_SIZE_CONFIG,
                256 << 10,
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                Integer.MAX_VALUE,
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                Topic.MAX_MESSAGE_BYTES));
    producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public CompletableFuture<Void> send(Command command) {
    return CompletableFuture.allOf(
        CommandParts.split(wire, command).stream()
            .map(record -> send(Topic.COMMANDS, null, record))
            .toArray(CompletableFuture<?>[]::new));
  }

  public CompletableFuture<Void> send(Inspection inspection) {
    return send(
        Topic.INSPECTIONS, null, Limits.checkRecord(wire.encode(Topic.INSPECTIONS, inspection)));
  }

  public CompletableFuture<Void> send(TableWrite write) {
    return send(Topic.WRITES, write.getEntry().getBytes(UTF_8), wire.encode(Topic.WRITES, write));
  }

  public CompletableFuture<Void> send(MaintainTable upkeep) {
    return send(Topic.UPKEEP, upkeep.getEntry().getBytes(UTF_8), wire.encode(Topic.UPKEEP, upkeep));
  }

  public CompletableFuture<Void> sendDeadLetter(ConsumerRecord<byte[], byte[]> bad, String reason) {
    var letter = new ProducerRecord<>(Topic.DEAD_LETTERS.name(), bad.key(), bad.value());
    letter.headers().add("sediment.error", reason.getBytes(UTF_8));
    return send(letter);
  }

  private CompletableFuture<Void> send(Topic<?> topic, byte @Nullable [] key, byte[] value) {
    return send(
        new ProducerRecord<byte[], byte[]>(
            topic.name(), null, null, key, value, WireFormat.headers(topic)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  private CompletableFuture<Void> send(ProducerRecord<byte[], byte[]> record) {
    var stored = new CompletableFuture<Void>();
    producer.send(
        record,
        (metadata, failure) -> {
          if (failure == null) {
            stored.complete(null);
          } else {
            stored.completeExceptionally(
                CatalogException.of(
                    ErrorCode.UNAVAILABLE, "Kafka did not take the request: %s", failure));
          }
        });
    return stored;
  }

  @PreDestroy
  void close() {
    producer.close(Duration.ofSeconds(2));
  }
}
