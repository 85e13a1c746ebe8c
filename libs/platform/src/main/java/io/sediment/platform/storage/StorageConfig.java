package io.sediment.platform.storage;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Map;
import java.util.Optional;

@ConfigMapping(prefix = "sediment.storage")
public interface StorageConfig {
  /** The folder or S3 prefix for Sediment's own files. It is the location named "default". */
  String url();

  /** If any are given, recordings are read only from these roots and from the locations. */
  Optional<List<String>> allow();

  /** More places that clients can name, by alias. */
  Map<String, Named> locations();

  interface Named {
    String url();

    @WithDefault("false")
    boolean readOnly();
  }
}
