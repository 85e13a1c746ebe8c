package io.sediment.query.http;

import io.sediment.rows.Rows;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Rows whose first batch has been read, so that most failures come before a reply's first byte. */
final class Prefetched implements Rows {
  private final Rows rows;
  private final @Nullable VectorSchemaRoot first;
  private boolean firstTaken;

  Prefetched(Rows rows) {
    this.rows = rows;
    this.first = rows.next();
  }

  @Override
  public Schema schema() {
    return rows.schema();
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    if (firstTaken && first != null) {
      return rows.next();
    }
    firstTaken = true;
    return first;
  }

  @Override
  public void close() {
    rows.close();
  }
}
