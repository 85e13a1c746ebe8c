package io.sediment.rows;

/** How the values of a type lie in Arrow's buffers. */
enum Layout {
  NULL,
  BITS,
  FIXED_BYTES,
  BYTES,
  BYTE_VIEWS,
  FIXED_LIST,
  LIST,
  LIST_VIEW,
  STRUCT,
  DENSE_UNION,
  SPARSE_UNION,
  DICTIONARY,
  RUNS;

  boolean hasValidity() {
    return this != NULL && this != DENSE_UNION && this != SPARSE_UNION && this != RUNS;
  }

  /** Whether one buffer of offsets says where each value starts, and so where the last ends. */
  boolean hasOffsets() {
    return this == BYTES || this == LIST;
  }
}
