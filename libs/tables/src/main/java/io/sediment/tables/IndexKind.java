package io.sediment.tables;

public enum IndexKind {
  /** For many distinct values, and for ranges. */
  BTREE,
  /** For few distinct values. */
  BITMAP
}
