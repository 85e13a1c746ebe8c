package io.sediment.platform.storage;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.util.Optional;

@ConfigMapping(prefix = "sediment.s3")
public interface S3Config {
  /** Without it, s3:// URLs are refused. */
  Optional<URI> endpoint();

  Optional<String> accessKey();

  Optional<String> secretKey();

  @WithDefault("us-east-1")
  String region();

  /** The address at which clients reach the store. With it, they read recordings directly. */
  Optional<URI> publicEndpoint();
}
