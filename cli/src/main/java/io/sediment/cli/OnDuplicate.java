package io.sediment.cli;

import java.util.Locale;

/** What to do with a layer that is already registered. */
enum OnDuplicate {
  ERROR,
  SKIP,
  REPLACE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
