package io.sediment.platform.log;

import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** The operator's {@code kafka.*} settings, which every client starts from. */
@Singleton
public final class KafkaSettings {
  private final Map<String, Object> shared;

  public KafkaSettings(@Identifier("default-kafka-broker") Map<String, Object> shared) {
    this.shared = shared;
  }

  public Map<String, Object> with(Map<String, ?> own) {
    var settings = new HashMap<>(shared);
    // Quarkus adds a group named after the app, and our own consumers belong to none.
    settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
    settings.putAll(own);
    return settings;
  }
}
