package io.sediment.maintenance.watch;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "sediment.watch")
interface WatchConfig {
  /** How often watched folders are listed. */
  @WithDefault("2s")
  Duration interval();

  /** A file with no footer counts as complete once it has not changed for this long. */
  @WithDefault("60s")
  Duration quietPeriod();
}
