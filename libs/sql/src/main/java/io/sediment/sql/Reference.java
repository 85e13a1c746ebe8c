package io.sediment.sql;

import java.util.List;

/**
 * A mention of a table or table function that DuckDB does not have itself.
 *
 * @param standIn the name that takes its place in the query
 * @param arguments the names of the call's arguments, empty where positional; or of the one in a
 *     table's {@code AT} clause
 * @param values a SELECT with a column for each of them, if there are any
 */
record Reference(
    String name, boolean isCall, String standIn, List<String> arguments, String values) {
  static final String TIMESTAMP = "timestamp";

  /** How an error names it. */
  String title() {
    return isCall ? name + "()" : "the AT clause of '" + name + "'";
  }
}
