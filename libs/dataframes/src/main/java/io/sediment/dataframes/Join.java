package io.sediment.dataframes;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.sediment.rrd.Chunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The chunks of a window, sorted into the columns that they have a say in. */
final class Join {
  private static final int MAX_ROWS_AT_ONCE = 1 << 16;
  private static final int MAX_PICKS_AT_ONCE = 1 << 20;

  private final Window window;
  private final Reading reading;
  private final List<List<Part>> partsByChunk = new ArrayList<>();
  private final Map<Integer, List<Part>> temporal = new HashMap<>();
  private final Map<Integer, StaticCell> statics = new HashMap<>();

  Join(Window window, List<Chunk> chunks) {
    this.window = window;
    this.reading = window.reading();
    for (int i = 0; i < chunks.size(); i++) {
      var chunk = new LoadedChunk(window.planned().get(i), chunks.get(i), reading.query().index());
      List<Part> parts = chunk.parts();
      if (chunk.isStatic()) {
        parts.forEach(this::addStatic);
      } else if (!parts.isEmpty()) {
        parts.forEach(this::addTemporal);
        partsByChunk.add(parts);
      }
    }
    temporal.keySet().removeAll(statics.keySet());
  }

  /** The values of the index, within the window, at which there is a cell or a clear. */
  long[] times() {
    int most = 0;
    for (List<Part> parts : partsByChunk) {
      most += parts.get(0).chunk().sorted().length;
    }
    long[] times = new long[most];
    int count = 0;
    for (List<Part> parts : partsByChunk) {
      count = addTimes(parts, times, count);
    }
    return Ascending.distinct(times, count);
  }

  /** So many rows can be given to {@link #cellsAt} in little memory. */
  int rowsAtOnce() {
    int arrays = 1 + temporal.size() + reading.view().indexes().size();
    return Ints.constrainToRange(MAX_PICKS_AT_ONCE / arrays, 1, MAX_ROWS_AT_ONCE);
  }

  /** The wanted columns at one or more ascending values of the index. */
  List<Cells> cellsAt(long[] rows) {
    var picks = new HashMap<Integer, Picks>();
    temporal.forEach(
        (column, parts) ->
            picks.put(column, new Picks(parts, rows, reading.query().fillLatestAt())));
    return reading.arrange(
        Cells.text(window.segment()),
        index ->
            Cells.times(
                index.equals(reading.query().index())
                    ? rows
                    : greatestTimes(index, picks.values(), rows.length)),
        column -> {
          Cells cells = statics.containsKey(column) ? statics.get(column) : picks.get(column);
          return requireNonNullElse(cells, Cells.NULLS);
        });
  }

  private void addStatic(Part part) {
    int row = part.newestRow();
    if (row >= 0) {
      for (int column : part.use().columns()) {
        statics.merge(column, new StaticCell(part, row), StaticCell::newer);
      }
    }
  }

  private void addTemporal(Part part) {
    for (int column : part.use().columns()) {
      if (reading.needsCells(column)) {
        temporal.computeIfAbsent(column, key -> new ArrayList<>()).add(part);
      }
    }
  }

  /** Takes the parts of one chunk, and returns the new count. */
  private int addTimes(List<Part> parts, long[] times, int count) {
    LoadedChunk chunk = parts.get(0).chunk();
    long[] own = chunk.sorted();
    int from = Ascending.firstFrom(own, window.from());
    int to = Ascending.firstAfter(own, window.to());
    if (Iterables.any(parts, Part::isDense)) {
      // Signals are often logged together, and their times then need not be sorted again.
      int length = to - from;
      if (length <= count && Arrays.equals(own, from, to, times, count - length, count)) {
        return count;
      }
      System.arraycopy(own, from, times, count, length);
      return count + length;
    }
    int end = count;
    for (int place = from; place < to; place++) {
      int row = chunk.rowAt(place);
      if (Iterables.any(parts, part -> part.counts(row))) {
        times[end++] = own[place];
      }
    }
    return end;
  }

  private static long[] greatestTimes(String timeline, Collection<Picks> columns, int rows) {
    long[] greatest = new long[rows];
    Arrays.fill(greatest, Chunk.NO_TIME);
    columns.forEach(picks -> picks.raiseTimes(timeline, greatest));
    return greatest;
  }
}
