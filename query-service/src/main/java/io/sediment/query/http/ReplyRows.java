package io.sediment.query.http;

import io.sediment.rows.Rows;
import java.util.concurrent.CancellationException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a reply. They stop once the client has left, even if none are being found, and the
 * first are read at once, so that most failures come before the reply's first byte.
 */
final class ReplyRows implements Rows {
  private final Rows rows;
  private final Outflow outflow;
  private final @Nullable VectorSchemaRoot first;
  private boolean firstTaken;

  ReplyRows(Rows rows, Outflow outflow) {
    this.rows = rows;
    this.outflow = outflow;
    this.first = nextWithRows();
  }

  @Override
  public Schema schema() {
    return rows.schema();
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    if (firstTaken && first != null) {
      return nextWithRows();
    }
    firstTaken = true;
    return first;
  }

  @Override
  public void close() {
    rows.close();
  }

  private @Nullable VectorSchemaRoot nextWithRows() {
    while (!outflow.isAbandoned()) {
      VectorSchemaRoot batch = rows.next();
      if (batch == null || batch.getRowCount() > 0) {
        return batch;
      }
    }
    throw new CancellationException("The client has left.");
  }
}
