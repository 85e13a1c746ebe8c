package io.sediment.query.dataset;

import io.sediment.schemas.log.Layer;
import io.sediment.schemas.pack.Cell;
import io.sediment.schemas.pack.Summary;
import io.sediment.schemas.pack.TimeRange;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A row of the segment table or, with just one layer, of the dataset manifest. */
public final class ListingRow {
  private final Segment segment;
  private final Map<String, Cell> properties = new HashMap<>();
  private final Map<String, TimeRange> ranges = new HashMap<>();

  ListingRow(Segment segment) {
    this.segment = segment;
  }

  /** Give the oldest layer's first: a newer layer's property wins, and ranges join. */
  void add(Summary summary) {
    summary
        .getPropertiesList()
        .forEach(property -> properties.put(property.getColumn(), property.getCell()));
    summary
        .getRangesList()
        .forEach(range -> ranges.merge(range.getTimeline(), range, ListingRow::join));
  }

  Segment segment() {
    return segment;
  }

  StoredLayer first() {
    return segment.layers().get(0);
  }

  long updatedAtNanos() {
    return segment.layers().stream().mapToLong(StoredLayer::registeredAtNanos).max().orElseThrow();
  }

  long sum(ToLongFunction<Layer> measure) {
    long sum = 0;
    for (StoredLayer stored : segment.layers()) {
      sum += measure.applyAsLong(stored.layer());
    }
    return sum;
  }

  @Nullable Cell property(String column) {
    return properties.get(column);
  }

  @Nullable Long bound(String timeline, boolean start) {
    TimeRange range = ranges.get(timeline);
    if (range == null) {
      return null;
    }
    return start ? range.getStart() : range.getEnd();
  }

  private static TimeRange join(TimeRange one, TimeRange other) {
    return one.toBuilder()
        .setStart(Math.min(one.getStart(), other.getStart()))
        .setEnd(Math.max(one.getEnd(), other.getEnd()))
        .build();
  }
}
