package io.sediment.dataframes;

/** One component of a decoded chunk, in one of its uses. */
record Part(LoadedChunk chunk, Use use, StoredCells cells) {
  boolean isClear() {
    return use.role() != Use.Role.VALUES;
  }

  /** Whether every row counts. */
  boolean isDense() {
    return !cells.array().hasMask() && use.role() != Use.Role.CLEARS_BELOW;
  }

  boolean counts(int row) {
    return !cells.array().isMasked(row)
        && (use.role() != Use.Role.CLEARS_BELOW || cells.startsWithTrue(row));
  }

  /** Of the rows that count, the one with the greatest id, or -1 if there is none. */
  int newestRow() {
    int newest = -1;
    for (int row = 0; row < chunk.rows(); row++) {
      if (counts(row) && (newest < 0 || chunk.rowId(row).compareTo(chunk.rowId(newest)) > 0)) {
        newest = row;
      }
    }
    return newest;
  }

  /** The first place that can hold the latest cell at the given time, or at any later one. */
  int firstPlaceForFill(long time) {
    long[] times = chunk.sorted();
    int place = Ascending.firstAfter(times, time) - 1;
    while (place >= 0 && !counts(chunk.rowAt(place))) {
      place--;
    }
    return place < 0 ? Ascending.firstAfter(times, time) : Ascending.firstFrom(times, times[place]);
  }
}
