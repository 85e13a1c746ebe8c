package io.sediment.registry.catalog;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The store under the catalog. */
public interface KeyValues {
  byte @Nullable [] get(String key);

  /** Visits the keys with this prefix in order. */
  void scan(String prefix, BiConsumer<String, byte[]> visitor);

  /** A null value removes the key. */
  void put(String key, byte @Nullable [] value);
}
