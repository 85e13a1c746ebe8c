package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mention of a table or table function that DuckDB does not have itself.
 *
 * @param standIn the name that takes its place in the query
 * @param arguments those of the call, or the one of a table's {@code AT} clause
 */
record Reference(String name, boolean isCall, String standIn, List<Argument> arguments) {
  static final String TIMESTAMP = "timestamp";

  /**
   * One argument.
   *
   * @param name empty if it is positional
   * @param literal its value, if it is written out
   * @param select otherwise, the query that computes it
   */
  record Argument(String name, @Nullable JsonNode literal, String select) {}

  /** How an error names it. */
  String title() {
    return isCall ? name + "()" : "the AT clause of '" + name + "'";
  }
}
