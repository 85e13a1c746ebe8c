package io.sediment.registry.catalog;

import static java.util.Objects.requireNonNull;

import io.sediment.platform.model.Limits;
import io.sediment.schemas.StoredValues;
import io.sediment.schemas.log.Count;
import io.sediment.schemas.log.LayerState;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.SegmentState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The state of the catalog: a store, and over it changes that it has not been given yet. */
public final class Catalog {
  private final KeyValues store;
  private final Map<String, Optional<Object>> seen = new HashMap<>();
  private final Set<String> changed = new HashSet<>();

  public Catalog(KeyValues store) {
    this.store = store;
  }

  /** The sequence number of the last event applied, or 0. */
  public long sequence() {
    return count(Key.SEQUENCE);
  }

  public Optional<Outcome> outcome(String request) {
    return find(Key.outcome(request));
  }

  /**
   * Encodes the changes and returns the step that stores them, which has nothing left to refuse.
   */
  public Runnable prepareCommit() {
    var encoded = new HashMap<String, byte @Nullable []>();
    for (String key : changed) {
      Optional<Object> value = requireNonNull(seen.get(key));
      encoded.put(key, value.map(StoredValues::encode).map(Limits::checkRecord).orElse(null));
    }
    return () -> encoded.forEach(store::put);
  }

  <T> Optional<T> find(Key<T> key) {
    return seen.computeIfAbsent(
            key.text(),
            text ->
                Optional.ofNullable(store.get(text))
                    .map(bytes -> StoredValues.decode(Object.class, bytes)))
        .map(key.type()::cast);
  }

  <T> T get(Key<T> key) {
    return find(key).orElseThrow(() -> new IllegalStateException("No state at " + key.text()));
  }

  long count(Key<Count> key) {
    return find(key).map(Count::getValue).orElse(0L);
  }

  Map<String, LayerState> layers(String entry, String segment) {
    return find(Key.segment(entry, segment)).map(SegmentState::getLayers).orElse(Map.of());
  }

  /** Visits the dataset's segments as the store has them, so call it before changing any. */
  void forEachSegment(String entry, BiConsumer<String, SegmentState> visitor) {
    String prefix = Key.segment(entry, "").text();
    store.scan(
        prefix,
        (key, bytes) ->
            visitor.accept(
                key.substring(prefix.length()), StoredValues.decode(SegmentState.class, bytes)));
  }

  /** A null value removes the key. */
  <T> void put(Key<T> key, @Nullable T value) {
    seen.put(key.text(), Optional.ofNullable(value));
    changed.add(key.text());
  }
}
