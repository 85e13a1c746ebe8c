package io.sediment.datasets;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.Collection;

/** Times on one timeline that a query asks about. */
public sealed interface Times {
  /** Whether any of them lies between the two, both included. */
  boolean anyWithin(long start, long end);

  record Range(long first, long last) implements Times {
    @Override
    public boolean anyWithin(long start, long end) {
      return start <= last && first <= end;
    }
  }

  final class Samples implements Times {
    private final long[] sorted;

    public Samples(Collection<Long> times) {
      sorted = Longs.toArray(times);
      Arrays.sort(sorted);
    }

    @Override
    public boolean anyWithin(long start, long end) {
      int found = Arrays.binarySearch(sorted, start);
      int next = found >= 0 ? found : -found - 1;
      return next < sorted.length && sorted[next] <= end;
    }
  }
}
