package io.sediment.query.dataset;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import java.util.function.ToLongFunction;

/** The gateway's caches. What they hold never changes, so they need only a bound. */
final class Caches {
  private Caches() {}

  /** A cache that may fill the given share of the heap, by the estimate of each value's bytes. */
  static <K, V> Cache<K, V> ofHeapPercent(int percent, ToLongFunction<V> bytes) {
    return Caffeine.newBuilder()
        .maximumWeight(Runtime.getRuntime().maxMemory() / 100 * percent)
        .executor(Runnable::run)
        .<K, V>weigher((key, value) -> Ints.saturatedCast(bytes.applyAsLong(value)))
        .build();
  }
}
