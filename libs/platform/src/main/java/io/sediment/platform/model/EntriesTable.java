package io.sediment.platform.model;

import io.sediment.rrd.Tuid;

/** The table in which Rerun's clients expect the entries. Every catalog has it, with no event. */
public final class EntriesTable {
  public static final String NAME = "__entries";
  public static final EntryId ID = new EntryId(new Tuid(1, 1));

  private EntriesTable() {}
}
