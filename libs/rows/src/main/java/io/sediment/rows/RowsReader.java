package io.sediment.rows;

import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows as the reader that Arrow's C stream interface exports. */
final class RowsReader extends ArrowReader {
  private final Rows rows;

  RowsReader(Rows rows, BufferAllocator allocator) {
    super(allocator);
    this.rows = rows;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    getVectorSchemaRoot().clear();
    VectorSchemaRoot batch = rows.next();
    if (batch == null) {
      return false;
    }
    loadRecordBatch(new VectorUnloader(batch).getRecordBatch());
    return true;
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected Schema readSchema() {
    return rows.schema();
  }

  @Override
  protected void closeReadSource() {
    rows.close();
  }
}
