package io.sediment.query.http;

import io.smallrye.config.ConfigMapping;
import java.util.Optional;
import java.util.Set;

@ConfigMapping(prefix = "sediment.http")
interface AccessConfig {
  /** Names, beside the local ones, by which clients may call this server through a proxy. */
  Optional<Set<String>> allowedHosts();

  /** Pages, beside local ones, that may call it, such as https://app.rerun.io. */
  Optional<Set<String>> allowedOrigins();
}
