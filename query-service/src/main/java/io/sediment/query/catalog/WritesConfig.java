package io.sediment.query.catalog;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "sediment.writes")
interface WritesConfig {
  /** How long a caller waits before it is told that the outcome is unknown. */
  @WithDefault("60s")
  Duration timeout();

  /** The same for registering, which may have to scan large files. */
  @WithDefault("1h")
  Duration registrationTimeout();
}
