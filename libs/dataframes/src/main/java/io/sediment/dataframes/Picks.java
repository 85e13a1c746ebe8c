package io.sediment.dataframes;

import io.sediment.rrd.ColumnBuilder;
import io.sediment.rrd.Tuid;
import java.util.Arrays;
import java.util.List;

/**
 * Which stored cell one column has in each row. A pick holds a part's position in its upper half
 * and a row of that part in its lower, so cells that lie side by side have consecutive picks, and
 * are copied as one run.
 */
final class Picks implements Cells {
  private static final long NONE = -1;

  private final List<Part> parts;
  private final long[] rows;
  private final long[] picks;

  /** No row from here on has a pick yet. */
  private int untouched;

  /** The rows are ascending values of the index, and there is at least one. */
  Picks(List<Part> parts, long[] rows, boolean fill) {
    this.parts = parts;
    this.rows = rows;
    this.picks = new long[rows.length];
    Arrays.fill(picks, NONE);
    for (int part = 0; part < parts.size(); part++) {
      offer(part, fill);
    }
    for (int i = 1; fill && i < picks.length; i++) {
      if (picks[i] == NONE) {
        picks[i] = picks[i - 1];
      }
    }
  }

  /** Raises each row's value to that of its cell. A clear has a say only at its own time. */
  void raiseTimes(String timeline, long[] greatest) {
    for (int from = 0, to; from < picks.length; from = to) {
      to = endOfRun(from, picks.length);
      long pick = picks[from];
      long[] times = pick == NONE ? null : part(pick).chunk().timesOn(timeline);
      if (times == null) {
        continue;
      }
      boolean isClear = part(pick).isClear();
      for (int i = from; i < to; i++) {
        if (!isClear || time(picks[i]) == rows[i]) {
          greatest[i] = Math.max(greatest[i], times[row(picks[i])]);
        }
      }
    }
  }

  @Override
  public void appendTo(ColumnBuilder out, int from, int to) {
    for (int start = from, end; start < to; start = end) {
      end = endOfRun(start, to);
      long pick = picks[start];
      if (isNull(pick)) {
        out.appendNulls(end - start);
      } else if (end - start > 1 && pick == picks[start + 1]) {
        part(pick).cells().repeat(out, row(pick), end - start);
      } else {
        part(pick).cells().appendTo(out, row(pick), row(pick) + end - start);
      }
    }
  }

  @Override
  public long bytes(int from, int to, long limit) {
    long bytes = 0;
    for (int start = from, end; start < to && bytes <= limit; start = end) {
      end = endOfRun(start, to);
      long pick = picks[start];
      if (!isNull(pick)) {
        long last = picks[end - 1];
        long once = part(pick).cells().bytes(row(pick), row(last) + 1, limit - bytes);
        bytes += pick == last ? once * (end - start) : once;
      }
    }
    return bytes;
  }

  /** Lets each cell of a part compete for its row: with fill, the first at or after its time. */
  private void offer(int position, boolean fill) {
    Part part = parts.get(position);
    long[] times = part.chunk().sorted();
    int from = fill ? part.firstPlaceForFill(rows[0]) : Ascending.firstFrom(times, rows[0]);
    int to = Ascending.firstAfter(times, rows[rows.length - 1]);
    if (from >= to) {
      return;
    }
    long base = (long) position << Integer.SIZE;
    int target = Ascending.firstFrom(rows, times[from]);
    if (isUncontested(part, from, to, target)) {
      for (int place = from; place < to; place++) {
        picks[target++] = base + place;
      }
      untouched = target;
      return;
    }
    for (int place = from; place < to; place++) {
      if (rows[target] < times[place] && rows[++target] < times[place]) {
        target = Ascending.firstFrom(rows, times[place]);
      }
      int row = part.chunk().rowAt(place);
      if ((fill || rows[target] == times[place])
          && part.counts(row)
          && (picks[target] == NONE || isLater(base + row, picks[target]))) {
        picks[target] = base + row;
      }
    }
    untouched = Math.max(untouched, target + 1);
  }

  /** The common case: a sorted chunk with one cell for each of some rows that have none yet. */
  private boolean isUncontested(Part part, int from, int to, int target) {
    return target >= untouched
        && to - from <= rows.length - target
        && part.isDense()
        && part.chunk().isInOrder()
        && Arrays.equals(part.chunk().sorted(), from, to, rows, target, target + to - from);
  }

  private boolean isLater(long pick, long other) {
    return time(pick) != time(other)
        ? time(pick) > time(other)
        : rowId(pick).compareTo(rowId(other)) >= 0;
  }

  /** A run has equal picks, or consecutive ones. */
  private int endOfRun(int start, int limit) {
    int end = start + 1;
    long step = end < limit && picks[start] != NONE && picks[end] == picks[start] + 1 ? 1 : 0;
    while (end < limit && picks[end] == picks[end - 1] + step) {
      end++;
    }
    return end;
  }

  private boolean isNull(long pick) {
    return pick == NONE || part(pick).isClear();
  }

  private long time(long pick) {
    return part(pick).chunk().time(row(pick));
  }

  private Tuid rowId(long pick) {
    return part(pick).chunk().rowId(row(pick));
  }

  private Part part(long pick) {
    return parts.get((int) (pick >>> Integer.SIZE));
  }

  private static int row(long pick) {
    return (int) pick;
  }
}
