package io.sediment.dataframes;

import java.util.Arrays;

/** Searches and sorts times. Equal values may follow each other. */
final class Ascending {
  private Ascending() {}

  /** The first position whose value is the given one or greater, or else the length. */
  static int firstFrom(long[] sorted, long value) {
    int low = 0;
    int high = sorted.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  static int firstAfter(long[] sorted, long value) {
    return value == Long.MAX_VALUE ? sorted.length : firstFrom(sorted, value + 1);
  }

  /** Both ends are included. */
  static boolean anyBetween(long[] sorted, long first, long last) {
    return firstFrom(sorted, first) < firstAfter(sorted, last);
  }

  static long[] between(long[] sorted, long first, long last) {
    int from = firstFrom(sorted, first);
    return Arrays.copyOfRange(sorted, from, Math.max(from, firstAfter(sorted, last)));
  }

  static boolean isSorted(long[] values) {
    for (int i = 1; i < values.length; i++) {
      if (values[i] < values[i - 1]) {
        return false;
      }
    }
    return true;
  }

  /** Where each of the sorted values lies among the unsorted ones. */
  static int[] origins(long[] sorted, long[] unsorted) {
    int[] origins = new int[sorted.length];
    int[] taken = new int[sorted.length];
    for (int origin = 0; origin < unsorted.length; origin++) {
      int first = firstFrom(sorted, unsorted[origin]);
      origins[first + taken[first]++] = origin;
    }
    return origins;
  }

  /** Sorts the first values, and returns each of them once. It spoils the array. */
  static long[] distinct(long[] values, int count) {
    Arrays.sort(values, 0, count);
    int kept = Math.min(count, 1);
    for (int i = 1; i < count; i++) {
      if (values[i] != values[kept - 1]) {
        values[kept++] = values[i];
      }
    }
    return kept == values.length ? values : Arrays.copyOf(values, kept);
  }
}
