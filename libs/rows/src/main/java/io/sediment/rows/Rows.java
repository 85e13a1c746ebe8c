package io.sediment.rows;

import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A stream of Arrow batches with no dictionaries, read once and by one thread at a time. Whatever
 * wraps one closes it.
 */
public interface Rows extends AutoCloseable {
  Schema schema();

  /** The next batch, which is valid until the next call or the close. Null after the last. */
  @Nullable VectorSchemaRoot next();

  @Override
  void close();
}
