package io.sediment.sql;

import java.util.List;
import java.util.regex.Pattern;

/**
 * One SELECT that is safe to run.
 *
 * @param sql has constants for the parameters, and a stand-in for each reference
 */
record Query(String sql, List<Reference> references) {
  private static final String STAND_IN = "sediment_source_";
  private static final Pattern STAND_INS = Pattern.compile(STAND_IN + "\\d+( AS )?");

  static String standIn(int number) {
    return STAND_IN + number;
  }

  /** A message or column name from DuckDB, without the names that the user never wrote. */
  static String withoutStandIns(String text) {
    return STAND_INS.matcher(text).replaceAll("");
  }
}
