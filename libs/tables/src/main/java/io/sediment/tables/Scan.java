package io.sediment.tables;

import io.sediment.rows.DataException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rows to read, in the table's order.
 *
 * @param columns null for all
 * @param where an SQL predicate, in which double quotes name a column
 */
public record Scan(
    @Nullable List<String> columns, @Nullable String where, long offset, long limit) {
  public static final Scan ALL = new Scan(null, null);

  public Scan {
    if (offset < 0 || limit < 0) {
      throw DataException.invalid("An offset or a limit cannot be negative.");
    }
  }

  public Scan(@Nullable List<String> columns, @Nullable String where) {
    this(columns, where, 0, Long.MAX_VALUE);
  }
}
