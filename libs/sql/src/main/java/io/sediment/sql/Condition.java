package io.sediment.sql;

import java.util.List;

/**
 * A test of one column, as DuckDB understands it: a null passes no comparison, text is ordered by
 * its UTF-8 bytes, the two zeros are equal, and NaN is greater than any number.
 *
 * @param values none, one, or for {@code IN} one or more. Each is a {@code Boolean}, {@code
 *     String}, {@code BigDecimal}, finite {@code Double} or {@code Long}; times and dates are longs
 *     in the column's own unit.
 */
public record Condition(String column, Operator operator, List<Object> values) {
  /** The tests, each with its SQL. */
  public enum Operator {
    IN("IN"),
    NOT_EQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">="),
    IS_NULL("IS NULL"),
    IS_NOT_NULL("IS NOT NULL");

    private final String sql;

    Operator(String sql) {
      this.sql = sql;
    }

    public String sql() {
      return sql;
    }
  }

  public Object value() {
    return values.get(0);
  }
}
