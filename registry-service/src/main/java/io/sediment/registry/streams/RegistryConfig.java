package io.sediment.registry.streams;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

@ConfigMapping(prefix = "sediment.registry")
interface RegistryConfig {
  /** A name that this process keeps across restarts, so that it rejoins with no wait. */
  Optional<String> instance();

  /** Must cover deciding the largest request. */
  @WithDefault("60s")
  Duration transactionTimeout();
}
