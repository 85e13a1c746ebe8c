package io.sediment.dataframes;

import io.sediment.rows.DataException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of the index at which a dataframe has rows, whether or not there is data. */
public final class IndexValues {
  private static final long[] NONE = {};

  private final long @Nullable [] shared;
  private final Map<String, long[]> bySegment;

  private IndexValues(long @Nullable [] shared, Map<String, long[]> bySegment) {
    this.shared = shared;
    this.bySegment = bySegment;
  }

  /** Each segment gets those of the values that lie within its own range of the index. */
  public static IndexValues of(Collection<Long> values) {
    return new IndexValues(sorted(values), Map.of());
  }

  /** A segment that is left out has no rows. */
  public static IndexValues bySegment(Map<String, ? extends Collection<Long>> values) {
    Map<String, long[]> bySegment = new HashMap<>();
    values.forEach((segment, own) -> bySegment.put(segment, sorted(own)));
    return new IndexValues(null, bySegment);
  }

  /** The segments that the values name, or null if they are for all. */
  @Nullable Set<String> segments() {
    return shared == null ? bySegment.keySet() : null;
  }

  /** The ascending values of a segment whose data runs from {@code first} to {@code last}. */
  long[] in(String segment, long first, long last) {
    return shared == null
        ? bySegment.getOrDefault(segment, NONE)
        : Ascending.between(shared, first, last);
  }

  private static long[] sorted(Collection<Long> values) {
    long[] sorted = values.stream().mapToLong(Long::longValue).sorted().toArray();
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1]) {
        throw DataException.invalid("An index value is given twice. Give each value once.")
            .quoting("It is %d.", sorted[i]);
      }
    }
    return sorted;
  }
}
