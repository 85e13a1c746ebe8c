package io.sediment.dataframes;

import static java.util.stream.Collectors.toCollection;

import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import io.sediment.schemas.log.ErrorCode;
import java.util.Collection;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The segments that a frame has, in the order of their ids. */
public final class SegmentSelection {
  private final SortedSet<String> ids;

  private SegmentSelection(SortedSet<String> ids) {
    this.ids = ids;
  }

  /**
   * Selects the wanted segments, or with null all that are known.
   *
   * @throws DataException if one of them is not known
   */
  public static SegmentSelection of(SortedSet<String> known, @Nullable Collection<String> wanted) {
    if (wanted == null) {
      return new SegmentSelection(known);
    }
    for (String id : wanted) {
      if (!known.contains(id)) {
        throw DataException.of(
            ErrorCode.NOT_FOUND,
            "The dataset has no segment '%s'.%s",
            id,
            Suggestions.nearest(id, known));
      }
    }
    return new SegmentSelection(new TreeSet<>(wanted));
  }

  /** Keeps those that are among the given ones, or with null all. */
  public SegmentSelection within(@Nullable Collection<String> others) {
    return others == null
        ? this
        : new SegmentSelection(
            others.stream().filter(ids::contains).collect(toCollection(TreeSet::new)));
  }

  public SortedSet<String> ids() {
    return ids;
  }
}
