package io.sediment.dataframes;

import java.util.List;

/**
 * What one component of a chunk does to some columns of a view.
 *
 * @param columns positions among the view's components
 */
record Use(String component, Role role, List<Integer> columns) {
  enum Role {
    VALUES,
    /** Each cell clears the columns, which are of the same entity. */
    CLEARS,
    /** Each cell that is true clears the columns, which are of entities below. */
    CLEARS_BELOW
  }
}
