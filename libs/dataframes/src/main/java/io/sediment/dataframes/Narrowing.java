package io.sediment.dataframes;

import com.google.common.collect.Lists;
import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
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

  /**
   * The positions of the wanted columns in a frame's schema.
   *
   * @throws DataException if one is unknown or wanted twice
   */
  public List<Integer> positionsIn(Schema schema) {
    List<String> names = Lists.transform(schema.getFields(), Field::getName);
    if (columns == null) {
      return IntStream.range(0, names.size()).boxed().toList();
    }
    var known = new HashMap<String, Integer>();
    for (int position = 0; position < names.size(); position++) {
      known.putIfAbsent(names.get(position), position);
    }
    var positions = new LinkedHashSet<Integer>();
    for (String column : columns) {
      Integer position = known.get(column);
      if (position == null) {
        throw DataException.invalid(
            "There is no column '%s'.%s", column, Suggestions.nearest(column, names));
      }
      if (!positions.add(position)) {
        throw DataException.invalid("Column '%s' is asked for twice. Name it once.", column);
      }
    }
    return List.copyOf(positions);
  }

  /** What is left of a frame's schema. */
  public Schema applyTo(Schema schema) {
    return new Schema(positionsIn(schema).stream().map(schema.getFields()::get).toList());
  }
}
