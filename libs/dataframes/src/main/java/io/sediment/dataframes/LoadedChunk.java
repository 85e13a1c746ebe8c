package io.sediment.dataframes;

import static java.util.Objects.requireNonNullElse;

import io.sediment.rrd.ArrayView;
import io.sediment.rrd.Chunk;
import io.sediment.rrd.RrdException;
import io.sediment.rrd.Tuid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A decoded chunk, with its rows in the order of the index. A place is a position in that order.
 */
final class LoadedChunk {
  private static final long[] NO_TIMES = {};

  private final PlannedChunk planned;
  private final Chunk chunk;
  private final long[] times;
  private final long[] sorted;

  /** The row at each place, or null if they are the same. */
  private final int @Nullable [] order;

  private final Map<String, Optional<long[]>> otherTimes = new HashMap<>(2);

  LoadedChunk(PlannedChunk planned, Chunk chunk, @Nullable String index) {
    this.planned = planned;
    this.chunk = chunk;
    this.times = requireNonNullElse(index == null ? null : chunk.times(index), NO_TIMES);
    if (Ascending.isSorted(times)) {
      sorted = times;
      order = null;
    } else {
      sorted = times.clone();
      Arrays.sort(sorted);
      order = Ascending.origins(sorted, times);
    }
  }

  /** One for each use that the chunk bears out. */
  List<Part> parts() {
    var parts = new ArrayList<Part>(planned.uses().size());
    for (Use use : planned.uses()) {
      ArrayView array = chunk.component(use.component());
      if (array != null) {
        parts.add(new Part(this, use, new StoredCells(planned.address(), array)));
      }
    }
    return parts;
  }

  boolean isStatic() {
    return planned.isStatic();
  }

  int rows() {
    return chunk.rows();
  }

  /** By place. A chunk that lacks the index has no places. */
  long[] sorted() {
    return sorted;
  }

  boolean isInOrder() {
    return order == null;
  }

  int rowAt(int place) {
    return order == null ? place : order[place];
  }

  long time(int row) {
    return times[row];
  }

  Tuid rowId(int row) {
    try {
      return chunk.rowId(row);
    } catch (RrdException e) {
      throw planned.address().blame(e);
    }
  }

  /** By row, or null if the chunk lacks the timeline. */
  long @Nullable [] timesOn(String timeline) {
    return otherTimes
        .computeIfAbsent(timeline, name -> Optional.ofNullable(chunk.times(name)))
        .orElse(null);
  }
}
