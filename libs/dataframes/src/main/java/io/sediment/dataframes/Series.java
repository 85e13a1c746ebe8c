package io.sediment.dataframes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The chunks in which a segment has one component of one entity, going by its layers' indexes. */
final class Series {
  /** A chunk with cells on the chosen index, and the times of its first and its last. */
  record Extent(PlannedChunk chunk, long start, long end, long cells) {}

  private final List<PlannedChunk> statics = new ArrayList<>(0);
  private final List<Extent> extents = new ArrayList<>();

  void addStatic(PlannedChunk chunk) {
    statics.add(chunk);
  }

  void add(Extent extent) {
    extents.add(extent);
  }

  boolean isStatic() {
    return !statics.isEmpty();
  }

  void useStatic(Use use) {
    statics.forEach(chunk -> chunk.add(use, Long.MIN_VALUE, Long.MAX_VALUE));
  }

  /** Marks the chunks that have as many cells as their range has values. Some may yet repeat. */
  void markGapless() {
    for (Extent extent : extents) {
      if (extent.start <= extent.end && extent.end - extent.start + 1 == extent.cells) {
        extent.chunk.markGapless(extent);
      }
    }
  }

  /** Uses each chunk where it has cells. */
  void useExactly(Use use) {
    extents.forEach(extent -> extent.chunk.add(use, extent.start, extent.end));
  }

  /**
   * Uses each chunk while it may hold the latest cell. There surely is a cell at each start and
   * end, so that lasts until the first such time after the chunk's own end.
   */
  void useLatest(Use use) {
    long[] known = new long[2 * extents.size()];
    Arrays.setAll(known, i -> i % 2 == 0 ? extents.get(i / 2).start : extents.get(i / 2).end);
    Arrays.sort(known);
    for (Extent extent : extents) {
      int next = Ascending.firstAfter(known, extent.end);
      extent.chunk.add(use, extent.start, next < known.length ? known[next] - 1 : Long.MAX_VALUE);
    }
  }

  /** Uses each chunk from its start on, for when a later cell need not replace an earlier one. */
  void useOnwards(Use use) {
    extents.forEach(extent -> extent.chunk.add(use, extent.start, Long.MAX_VALUE));
  }
}
