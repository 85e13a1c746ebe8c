package io.sediment.dataframes;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A chunk that a dataframe needs, what for, and for which values of the index. */
final class PlannedChunk {
  private final ChunkAddress address;
  private final List<Use> uses = new ArrayList<>(2);
  private long from = Long.MAX_VALUE;
  private long to = Long.MIN_VALUE;
  private Series.@Nullable Extent gapless;

  PlannedChunk(ChunkAddress address) {
    this.address = address;
  }

  /** Both ends are included. */
  void add(Use use, long from, long to) {
    uses.add(use);
    this.from = Math.min(this.from, from);
    this.to = Math.max(this.to, to);
  }

  void markGapless(Series.Extent extent) {
    gapless = extent;
  }

  /** A stretch in which it most likely gives a row for every value of the index. */
  Series.@Nullable Extent gapless() {
    return gapless;
  }

  ChunkAddress address() {
    return address;
  }

  List<Use> uses() {
    return uses;
  }

  long from() {
    return from;
  }

  long to() {
    return to;
  }

  boolean isStatic() {
    return address.layer().chunks().getIsStatic(address.position());
  }

  boolean matters(long first, long last) {
    return from <= last && first <= to;
  }

  /** Whether it matters for any of the ascending values. */
  boolean matters(long[] values) {
    return Ascending.anyBetween(values, from, to);
  }
}
