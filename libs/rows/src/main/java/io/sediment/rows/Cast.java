package io.sediment.rows;

/** Turns plain arrays of one shape into another. */
interface Cast {
  Array apply(Array from, Origins origins, Scope scope);

  /** Traces values back to their rows. It is slow, and asked only about those that do not fit. */
  interface Origins {
    long NO_ROW = -1;

    /** {@link #NO_ROW} if the value is under a null, or in no list, and so means nothing. */
    long rowOf(int i);

    /** The same, but for the values that are null in an array. */
    default Origins without(Array nulls) {
      return i -> nulls.isNull(i) ? NO_ROW : rowOf(i);
    }

    /** Refuses a value, unless it means nothing. */
    default void refuse(int i, String path, String fault) {
      long row = rowOf(i);
      if (row != NO_ROW) {
        throw DataException.invalid("In row %d, column '%s' %s", row + 1, path, fault);
      }
    }
  }
}
