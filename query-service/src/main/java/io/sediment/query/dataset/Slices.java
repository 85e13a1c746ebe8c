package io.sediment.query.dataset;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts work into pieces that are each done in bounded memory. */
public final class Slices {
  private Slices() {}

  /** Gives at least one slice. An item heavier than the limit gets one of its own. */
  public static <T> List<List<T>> of(
      List<T> items, int maxItems, long maxWeight, ToLongFunction<T> weightOf) {
    var slices = new ArrayList<List<T>>();
    int start = 0;
    long weight = 0;
    for (int i = 0; i < items.size(); i++) {
      long next = weightOf.applyAsLong(items.get(i));
      if (i > start && (i - start == maxItems || weight + next > maxWeight)) {
        slices.add(items.subList(start, i));
        start = i;
        weight = 0;
      }
      weight += next;
    }
    slices.add(items.subList(start, items.size()));
    return slices;
  }
}
