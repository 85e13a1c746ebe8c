package io.sediment.rrd;

import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** The columns of a manifest, which is a table with one row for each chunk. */
final class ManifestColumns {
  static final ArrowType UINT64 = new ArrowType.Int(64, false);

  static final Field ENTITY_PATH = Field.nullable("chunk_entity_path", ArrowType.Utf8.INSTANCE);
  static final Field ID = Field.nullable("chunk_id", new ArrowType.FixedSizeBinary(Tuid.BYTES));
  static final Field IS_STATIC = Field.nullable("chunk_is_static", ArrowType.Bool.INSTANCE);
  static final Field ROWS = Field.nullable("chunk_num_rows", UINT64);
  static final Field OFFSET = Field.nullable("chunk_byte_offset", UINT64);
  static final Field SIZE = Field.nullable("chunk_byte_size", UINT64);
  static final Field UNCOMPRESSED_SIZE = Field.nullable("chunk_byte_size_uncompressed", UINT64);
  static final Field KEY = Field.nullable("chunk_key", ArrowType.Binary.INSTANCE);

  static final String HAS_STATIC_DATA = ":has_static_data";
  static final String START = ":start";
  static final String END = ":end";
  static final String ROW_COUNT = ":num_rows";

  private ManifestColumns() {}
}
