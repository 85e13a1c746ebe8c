package io.sediment.query.catalog;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "sediment.writes")
interface WritesConfig {
  /** How long a caller waits before it is told that the outcome is unknown. */
  @WithDefault("60s")
  Duration timeout();

  /** The same for registering, backfilling and other requests that may read much data. */
  @WithDefault("1h")
  Duration registrationTimeout();
}
