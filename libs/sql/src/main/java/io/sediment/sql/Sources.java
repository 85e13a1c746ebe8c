package io.sediment.sql;

import java.util.Set;

/** What the names in one query stand for. Each mention is opened apart, from a single thread. */
public interface Sources {
  /**
   * Opens a table, or throws an error that suggests other names.
   *
   * @param at holds {@code version} or {@code timestamp} if the query has an {@code AT} clause
   */
  Source table(String name, Arguments at);

  /** The names of the table functions, in lower case. */
  Set<String> functions();

  Source call(String function, Arguments arguments);
}
