package io.sediment.dataframes;

import static java.util.Comparator.comparing;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.math.LongMath;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * A column that is not wanted still adds its times to the rows. But where another has a cell for
 * every frame, there is no time to add, and its chunks need not be read.
 */
final class RedundantChunks {
  /** The chunks that can make others redundant come first, and of those the cheapest. */
  private static final Comparator<PlannedChunk> ORDER =
      comparing((PlannedChunk chunk) -> chunk.gapless() == null)
          .thenComparingLong(chunk -> chunk.address().heapBytes());

  private RedundantChunks() {}

  /** Moves out those that seem redundant. Only the rows can prove it: see {@link #addsNoRows}. */
  static List<PlannedChunk> takeFrom(List<PlannedChunk> chunks, Reading reading) {
    Predicate<PlannedChunk> givesOnlyTimes =
        chunk -> !chunk.isStatic() && chunk.uses().stream().noneMatch(reading::needsCells);
    List<PlannedChunk> candidates = chunks.stream().filter(givesOnlyTimes).sorted(ORDER).toList();
    if (candidates.isEmpty()) {
      return List.of();
    }
    RangeSet<Long> covered = TreeRangeSet.create();
    chunks.stream().filter(givesOnlyTimes.negate()).forEach(chunk -> cover(covered, chunk));
    var redundant = new LinkedHashSet<PlannedChunk>();
    for (PlannedChunk chunk : candidates) {
      if (covered.encloses(Range.closed(chunk.from(), chunk.to()))) {
        redundant.add(chunk);
      } else {
        cover(covered, chunk);
      }
    }
    chunks.removeIf(redundant::contains);
    return List.copyOf(redundant);
  }

  /** Whether a window's rows have every value that the chunk could add to them. */
  static boolean addsNoRows(PlannedChunk chunk, Window window, long[] rows) {
    long first = Math.max(chunk.from(), window.from());
    long last = Math.min(chunk.to(), window.to());
    return Ascending.firstAfter(rows, last) - Ascending.firstFrom(rows, first) == last - first + 1;
  }

  private static void cover(RangeSet<Long> covered, PlannedChunk chunk) {
    Series.Extent gapless = chunk.gapless();
    if (gapless != null) {
      covered.add(Range.closedOpen(gapless.start(), LongMath.saturatedAdd(gapless.end(), 1)));
    }
  }
}
