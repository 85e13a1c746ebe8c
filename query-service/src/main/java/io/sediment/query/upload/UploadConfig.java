package io.sediment.query.upload;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "sediment.upload")
interface UploadConfig {
  /** A larger file is uploaded in parts, if the client can. */
  @WithDefault("256M")
  MemorySize multipartThreshold();

  /** S3 takes no part under 5 MiB but the last. */
  @WithDefault("32M")
  MemorySize partSize();

  /** An upload in one request must start within this time. */
  @WithDefault("15m")
  Duration grantValidity();

  /** An upload in parts must end within this time. */
  @WithDefault("12h")
  Duration multipartValidity();
}
