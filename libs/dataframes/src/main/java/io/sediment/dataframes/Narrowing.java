package io.sediment.dataframes;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Frame} that a reader wants. Reading it gives exactly what filtering the
 * whole frame would: the rows that remain, and their cells, never change.
 *
 * @param columns the columns in the order wanted, or null for all; with none, batches only have a
 *     row count
 * @param segments null for all; an id that the frame lacks selects nothing
 * @param indexFrom the least value of the frame's index, in its own unit; a frame with no index
 *     ignores both bounds
 * @param indexTo the greatest value, included
 */
public record Narrowing(
    @Nullable List<String> columns, @Nullable Set<String> segments, long indexFrom, long indexTo) {
  public static final Narrowing ALL = to(null);

  public static Narrowing to(@Nullable List<String> columns) {
    return new Narrowing(columns, null, Long.MIN_VALUE, Long.MAX_VALUE);
  }
}
