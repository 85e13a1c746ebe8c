package io.sediment.registry.streams;

import io.sediment.registry.catalog.KeyValues;
import java.util.function.BiConsumer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A Streams store, whose writes join the transaction. */
record StoreKeyValues(KeyValueStore<String, byte[]> store) implements KeyValues {
  @Override
  public byte @Nullable [] get(String key) {
    return store.get(key);
  }

  @Override
  public void scan(String prefix, BiConsumer<String, byte[]> visitor) {
    try (var matches = store.prefixScan(prefix, new StringSerializer())) {
      matches.forEachRemaining(match -> visitor.accept(match.key, match.value));
    }
  }

  @Override
  public void put(String key, byte @Nullable [] value) {
    store.put(key, value);
  }
}
