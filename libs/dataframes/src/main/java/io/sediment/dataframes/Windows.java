package io.sediment.dataframes;

import static java.util.Comparator.comparingLong;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a segment along its index into windows whose chunks fit in memory. */
final class Windows extends AbstractIterator<Piece> {
  static final long WINDOW_BYTES = 16 << 20;

  private final Window whole;
  private final Deque<PlannedChunk> upcoming;
  private final List<PlannedChunk> open = new ArrayList<>();
  private long from;
  private boolean finished;

  private Windows(Window whole) {
    this.whole = whole;
    this.upcoming =
        new ArrayDeque<>(
            whole.planned().stream().sorted(comparingLong(PlannedChunk::from)).toList());
    this.from = whole.from();
  }

  static Iterator<Piece> of(Window whole) {
    return heapBytes(whole.planned()) <= WINDOW_BYTES
        ? Iterators.singletonIterator(whole)
        : new Windows(whole);
  }

  static long heapBytes(List<PlannedChunk> chunks) {
    long bytes = 0;
    for (PlannedChunk chunk : chunks) {
      bytes += chunk.address().heapBytes();
    }
    return bytes;
  }

  @Override
  protected @Nullable Piece computeNext() {
    if (finished) {
      return endOfData();
    }
    open.removeIf(chunk -> !chunk.matters(from, Long.MAX_VALUE));
    long bytes = heapBytes(open);
    // The chunks that are still open are read again, so a window takes in twice as much that is
    // new.
    long wantedBytes = Math.min(Math.max(WINDOW_BYTES, 3 * bytes), ChunkReader.LIMIT_BYTES / 2);
    long start = from;
    while (!upcoming.isEmpty()) {
      PlannedChunk next = upcoming.getFirst();
      bytes += next.address().heapBytes();
      if (next.from() > start && bytes > wantedBytes) {
        break;
      }
      start = Math.max(start, next.from());
      open.add(upcoming.removeFirst());
    }
    finished = upcoming.isEmpty();
    long to = finished ? whole.to() : upcoming.getFirst().from() - 1;
    Window window = whole.between(from, to, open);
    from = to + 1;
    return window;
  }
}
