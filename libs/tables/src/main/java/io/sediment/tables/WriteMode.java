package io.sediment.tables;

/** What a write does with its rows. */
public enum WriteMode {
  /** Adds them and checks no key, as Rerun's server does. */
  APPEND,
  /** Adds them, unless a key is in the table. */
  INSERT,
  OVERWRITE,
  /** Adds them in place of the rows with their keys. Columns that they lack keep their values. */
  UPSERT,
  /** The same, but a row whose key is not in the table is dropped. */
  UPDATE,
  /** Deletes the rows with their keys. */
  DELETE
}
