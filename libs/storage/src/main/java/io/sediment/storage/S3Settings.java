package io.sediment.storage;

import java.net.URI;
import java.util.Optional;

/**
 * How to reach an S3 service. Nothing is discovered from the environment.
 *
 * @param publicEndpoint the address at which clients reach the same service, if they can
 */
public record S3Settings(
    URI endpoint, String accessKey, String secretKey, String region, Optional<URI> publicEndpoint) {
  @Override
  public String toString() {
    return "S3Settings[endpoint=%s, accessKey=%s, region=%s, publicEndpoint=%s]"
        .formatted(endpoint, accessKey, region, publicEndpoint);
  }
}
