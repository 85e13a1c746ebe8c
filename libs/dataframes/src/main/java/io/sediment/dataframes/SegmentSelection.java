package io.sediment.dataframes;

import static java.util.stream.Collectors.toCollection;

import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import io.sediment.schemas.log.ErrorCode;
import java.util.Collection;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The segments that a frame has, in the order of their ids. */
public final class SegmentSelection {
  private final NavigableSet<String> ids;

  private SegmentSelection(NavigableSet<String> ids) {
    this.ids = ids;
  }

  /**
   * Selects the wanted segments, or with null all that are known.
   *
   * @throws DataException if one of them is not known
   */
  static SegmentSelection of(NavigableSet<String> known, @Nullable Collection<String> wanted) {
    if (wanted == null) {
      return new SegmentSelection(known);
    }
    for (String id : wanted) {
      if (!known.contains(id)) {
        throw unknown(id, known);
      }
    }
    return new SegmentSelection(new TreeSet<>(wanted));
  }

  public static DataException unknown(String id, Collection<String> known) {
    return DataException.of(
        ErrorCode.NOT_FOUND,
        "The dataset has no segment '%s'.%s",
        id,
        Suggestions.nearest(id, known));
  }

  /** Keeps those that are among the given ones, or with null all. */
  SegmentSelection within(@Nullable Collection<String> others) {
    return others == null
        ? this
        : new SegmentSelection(
            others.stream().filter(ids::contains).collect(toCollection(TreeSet::new)));
  }

  NavigableSet<String> ids() {
    return ids;
  }
}
