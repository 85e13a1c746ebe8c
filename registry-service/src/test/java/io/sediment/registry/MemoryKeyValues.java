package io.sediment.registry;

import com.google.protobuf.ByteString;
import io.sediment.registry.catalog.KeyValues;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A store in a sorted map. */
public final class MemoryKeyValues implements KeyValues {
  private final NavigableMap<String, byte[]> values = new TreeMap<>();

  @Override
  public byte @Nullable [] get(String key) {
    return values.get(key);
  }

  @Override
  public void scan(String prefix, BiConsumer<String, byte[]> visitor) {
    values.tailMap(prefix, true).entrySet().stream()
        .takeWhile(entry -> entry.getKey().startsWith(prefix))
        .forEach(entry -> visitor.accept(entry.getKey(), entry.getValue()));
  }

  @Override
  public void put(String key, byte @Nullable [] value) {
    if (value == null) {
      values.remove(key);
    } else {
      values.put(key, value);
    }
  }

  /** A copy of any store's content that compares byte for byte. */
  public static SortedMap<String, ByteString> snapshot(KeyValues store, String prefix) {
    var copy = new TreeMap<String, ByteString>();
    store.scan(prefix, (key, value) -> copy.put(key, ByteString.copyFrom(value)));
    return copy;
  }
}
