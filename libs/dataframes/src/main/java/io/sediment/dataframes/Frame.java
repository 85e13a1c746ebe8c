package io.sediment.dataframes;

import io.sediment.rows.Rows;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A table computed from one version of a dataset. It holds nothing open, and may be read several
 * times, and by several threads at once.
 */
public interface Frame {
  /** The column that names each row's segment. */
  String SEGMENT_ID = "rerun_segment_id";

  Schema schema();

  /** The column that a narrowing's index bounds apply to, if there is one. */
  @Nullable String index();

  /** Closing the rows cancels the work on them. */
  Rows read(Narrowing narrowing);
}
