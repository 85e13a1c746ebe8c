package io.sediment.query.sql;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "sediment.sql")
interface SqlConfig {
  /** How long one query may take, until its last row is on its way. */
  @WithDefault("10m")
  Duration timeout();

  /** What one query's sorts, joins and groups may hold, off the heap. */
  @WithDefault("1G")
  MemorySize memoryLimit();

  /** How many queries run at once. */
  @WithDefault("8")
  int concurrency();

  /** How long a further query waits for its turn. */
  @WithDefault("30s")
  Duration longestWait();
}
