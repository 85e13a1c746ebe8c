package io.sediment.platform.log;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates the topics before any consumer starts, and refuses a log that would lose events. */
@Singleton
public final class TopicSetup {
  private static final Duration RETENTION = Duration.ofDays(7);

  private final KafkaSettings kafka;

  TopicSetup(KafkaSettings kafka) {
    this.kafka = kafka;
  }

  void prepare(@Observes @Priority(1) StartupEvent start) throws InterruptedException {
    try (Admin admin = Admin.create(kafka.with(Map.of()))) {
      List<NewTopic> topics =
          Stream.concat(Topic.TYPED.stream(), Stream.of(Topic.DEAD_LETTERS))
              .map(TopicSetup::describe)
              .toList();
      createMissing(admin, topics);
      checkKeepsEverything(admin);
    }
  }

  public static void createMissing(Admin admin, List<NewTopic> topics) throws InterruptedException {
    for (var created : admin.createTopics(topics).values().values()) {
      try {
        created.get();
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof TopicExistsException)) {
          throw new IllegalStateException("Kafka would not create Sediment's topics.", e);
        }
      }
    }
  }

  private static NewTopic describe(Topic<?> topic) {
    return new NewTopic(topic.name(), Optional.of(topic.partitions()), Optional.empty())
        .configs(
            Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                topic.expires() ? "" + RETENTION.toMillis() : "-1",
                TopicConfig.RETENTION_BYTES_CONFIG,
                "-1",
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                "" + Topic.MAX_MESSAGE_BYTES,
                TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG,
                "1"));
  }

  private static void checkKeepsEverything(Admin admin) {
    var events = new ConfigResource(ConfigResource.Type.TOPIC, Topic.EVENTS.name());
    // A broker learns of a new topic a moment after its creation is confirmed.
    RetryPolicy<Config> untilKnown =
        RetryPolicy.<Config>builder()
            .handleIf(e -> e.getCause() instanceof RetriableException)
            .withDelay(Duration.ofMillis(20))
            .withMaxRetries(500)
            .build();
    Config actual =
        Failsafe.with(untilKnown)
            .get(() -> admin.describeConfigs(List.of(events)).all().get().get(events));
    for (String key :
        List.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.RETENTION_MS_CONFIG,
            TopicConfig.RETENTION_BYTES_CONFIG)) {
      String wanted = describe(Topic.EVENTS).configs().get(key);
      if (!actual.get(key).value().equals(wanted)) {
        throw new IllegalStateException(
            "The topic %s would lose events. Set its %s to %s."
                .formatted(events.name(), key, wanted));
      }
    }
  }
}
