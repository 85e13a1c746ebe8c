package io.sediment.tables;

import io.sediment.rows.Rows;
import io.sediment.rows.Sizes;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A stream whose first batches have been read ahead, and are kept without being copied. */
final class HeldRows implements Rows {
  private final Schema schema;
  private final Queue<ArrowRecordBatch> held = new ArrayDeque<>();
  private final VectorSchemaRoot current;
  private @Nullable Rows rest;

  /** Reads until the rows end or pass that size. Closing leaves them open. */
  HeldRows(Rows rows, long maxBytes, BufferAllocator allocator) {
    schema = rows.schema();
    current = VectorSchemaRoot.create(schema, allocator);
    rest = rows;
    try {
      for (long bytes = 0; rest != null && bytes <= maxBytes; ) {
        VectorSchemaRoot batch = rows.next();
        if (batch == null) {
          rest = null;
        } else {
          bytes += Sizes.bytes(batch);
          held.add(new VectorUnloader(batch).getRecordBatch());
        }
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Whether it holds all the rows, and so has no more use for their source. */
  boolean isWhole() {
    return rest == null;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    try (ArrowRecordBatch batch = held.poll()) {
      if (batch != null) {
        new VectorLoader(current).load(batch);
        return current;
      }
    }
    return rest == null ? null : rest.next();
  }

  @Override
  public void close() {
    held.forEach(ArrowRecordBatch::close);
    held.clear();
    current.close();
  }
}
