package io.sediment.platform.log;

import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;

/** The operator's {@code kafka.*} settings, which every client starts from. */
@Singleton
public final class KafkaSettings {
  private final Map<String, Object> shared;

  public KafkaSettings(@Identifier("default-kafka-broker") Map<String, Object> shared) {
    this.shared = shared;
  }

  public Map<String, Object> with(Map<String, ?> own) {
    var settings = new HashMap<>(shared);
    settings.putAll(own);
    return settings;
  }
}
