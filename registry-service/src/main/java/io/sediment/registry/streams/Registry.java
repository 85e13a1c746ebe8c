package io.sediment.registry.streams;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.sediment.platform.log.KafkaSettings;
import io.sediment.platform.log.SchemaRegistry;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.TopicSetup;
import io.sediment.platform.log.WireFormat;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Runs the topology, exactly once. A fault that Streams cannot retry stops it, and it says so. */
@Readiness
@Singleton
final class Registry implements HealthCheck {
  private static final String APPLICATION = "sediment.registry";

  private final KafkaSettings kafka;
  private final KafkaStreams streams;

  Registry(
      KafkaSettings kafka,
      SchemaRegistry schemas,
      RegistryConfig config,
      @ConfigProperty(name = "kafka-streams.state.dir") String stateFolder) {
    this.kafka = kafka;
    var settings = new Properties();
    settings.putAll(kafka.with(Map.of()));
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, APPLICATION);
    settings.put(StreamsConfig.STATE_DIR_CONFIG, stateFolder);
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
    settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    var pollEnd = new AtomicLong();
    settings.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG),
        List.of(PollEnd.class));
    settings.put(StreamsConfig.mainConsumerPrefix(PollEnd.TARGET), pollEnd);
    settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
    settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topic.MAX_MESSAGE_BYTES);
    settings.put(
        StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG),
        (int) config.transactionTimeout().toMillis());
    config
        .instance()
        .ifPresent(
            id ->
                settings.put(
                    StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), id));
    streams =
        new KafkaStreams(
            CommandProcessor.topology(
                new WireFormat(schemas::idOf), new KafkaEventLog(kafka), pollEnd::get),
            settings);
  }

  void start(@Observes StartupEvent start) throws InterruptedException {
    // Streams makes its changelog only in a rebalance, and a member that rejoins causes none.
    var changelog =
        new NewTopic(
                APPLICATION + "-" + CommandProcessor.STORE + "-changelog",
                Optional.of(Topic.COMMANDS.partitions()),
                Optional.empty())
            .configs(
                Map.of(
                    TopicConfig.CLEANUP_POLICY_CONFIG,
                    TopicConfig.CLEANUP_POLICY_COMPACT,
                    TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                    "" + Topic.MAX_MESSAGE_BYTES));
    try (Admin admin = Admin.create(kafka.with(Map.of()))) {
      TopicSetup.createMissing(admin, List.of(changelog));
    }
    streams.start();
  }

  void stop(@Observes ShutdownEvent stop) {
    streams.close(Duration.ofSeconds(10));
  }

  @Override
  public HealthCheckResponse call() {
    return HealthCheckResponse.named("registry")
        .status(streams.state() == KafkaStreams.State.RUNNING)
        .withData("state", streams.state().name())
        .build();
  }
}
