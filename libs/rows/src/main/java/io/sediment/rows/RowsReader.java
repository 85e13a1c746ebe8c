package io.sediment.rows;

import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows as the reader that Arrow's C stream interface exports. */
final class RowsReader extends ArrowReader {
  private static final int DECIMAL_ALIGNMENT = 16;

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
    getVectorSchemaRoot().getFieldVectors().forEach(this::alignDecimals);
    return true;
  }

  /** IPC aligns buffers to 8 bytes, and Lance aborts the process on decimals that are not at 16. */
  private void alignDecimals(FieldVector vector) {
    vector.getChildrenFromFields().forEach(this::alignDecimals);
    if (vector.getField().getType() instanceof ArrowType.Decimal
        && vector.getDataBufferAddress() % DECIMAL_ALIGNMENT != 0) {
      long size = vector.getDataBuffer().capacity();
      try (ArrowBuf aligned = allocator.buffer(size)) {
        aligned.setBytes(0, vector.getDataBuffer(), 0, size);
        ArrowBuf validity = vector.getValidityBuffer();
        // Loading lets go of the old buffers before it takes the new.
        validity.getReferenceManager().retain();
        try (validity) {
          vector.loadFieldBuffers(
              new ArrowFieldNode(vector.getValueCount(), vector.getNullCount()),
              List.of(validity, aligned));
        }
      }
    }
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
