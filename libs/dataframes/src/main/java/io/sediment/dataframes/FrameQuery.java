package io.sediment.dataframes;

import io.sediment.rows.DataException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a dataframe is made of.
 *
 * @param index null for one row of static data for each segment
 * @param contents entity filter rules such as {@code /arm/**} and {@code -/arm/camera}, or null for
 *     everything but the properties
 * @param segments null for all; an id that the dataset lacks is an error
 * @param indexFrom the least value of the index
 * @param indexTo the greatest value, included
 * @param indexValues the rows wanted, or null for a row wherever there is data
 */
public record FrameQuery(
    @Nullable String index,
    @Nullable List<String> contents,
    @Nullable List<String> segments,
    long indexFrom,
    long indexTo,
    @Nullable IndexValues indexValues,
    boolean fillLatestAt) {
  public FrameQuery {
    boolean bounded = indexFrom != Long.MIN_VALUE || indexTo != Long.MAX_VALUE;
    if (index == null && (bounded || indexValues != null)) {
      throw DataException.invalid("A range or a list of index values needs an index. Name one.");
    }
    if (indexFrom > indexTo) {
      throw DataException.invalid("The range ends before it starts. Swap its ends.");
    }
  }

  /** A query with a row wherever there is data. */
  public FrameQuery(
      @Nullable String index,
      @Nullable List<String> contents,
      @Nullable List<String> segments,
      boolean fillLatestAt) {
    this(index, contents, segments, Long.MIN_VALUE, Long.MAX_VALUE, null, fillLatestAt);
  }
}
