package io.sediment.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import io.sediment.rows.RowBuffer;
import io.sediment.rows.Rows;
import io.sediment.rrd.Ipc;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A place in a stream of rows. */
final class Cursor implements AutoCloseable {
  private final Rows rows;
  private @Nullable VectorSchemaRoot batch;
  private int row;
  private boolean ended;

  Cursor(Rows rows) {
    this.rows = rows;
  }

  Schema schema() {
    return rows.schema();
  }

  /** How many rows are left in the batch at hand, without fetching another. */
  int buffered() {
    return batch == null ? 0 : batch.getRowCount() - row;
  }

  /** The same, after fetching a batch if need be. It is 0 only at the end. */
  int available() {
    while (buffered() == 0 && !ended) {
      batch = rows.next();
      row = 0;
      ended = batch == null;
    }
    return buffered();
  }

  VectorSchemaRoot batch() {
    Preconditions.checkState(available() > 0, "There are fewer rows than expected.");
    return requireNonNull(batch);
  }

  /** The index in {@link #batch}. */
  int row() {
    return row;
  }

  void skip(int count) {
    int left = available();
    Preconditions.checkArgument(count <= left);
    row += count;
  }

  /** Skips one row, and tells whether it was the last of its batch. */
  boolean step() {
    skip(1);
    return buffered() == 0;
  }

  /** The batches from here on, which must be the start of one. Closing them leaves this open. */
  Rows rest() {
    return Batches.from(
        schema(),
        () -> {
          if (available() == 0) {
            return null;
          }
          skip(buffered());
          return batch;
        },
        () -> {});
  }

  /** Takes up to that many rows from one batch. They are copied into the spare only if cut. */
  VectorSchemaRoot take(long most, Spare spare) {
    VectorSchemaRoot whole = batch();
    int count = (int) Math.min(most, buffered());
    row += count;
    return count == whole.getRowCount() ? whole : spare.copy(whole, row - count, count);
  }

  @Override
  public void close() {
    rows.close();
  }

  /** Holds the one batch that a stream has made and handed out. */
  static final class Spare implements AutoCloseable {
    private @Nullable VectorSchemaRoot held;

    VectorSchemaRoot hold(VectorSchemaRoot batch) {
      close();
      held = batch;
      return batch;
    }

    private VectorSchemaRoot copy(VectorSchemaRoot from, int start, int count) {
      BufferAllocator allocator =
          from.getFieldVectors().isEmpty() ? Ipc.ALLOCATOR : from.getVector(0).getAllocator();
      try (var buffer = new RowBuffer(from.getSchema(), allocator)) {
        buffer.append(from, start, count);
        return hold(buffer.finish());
      }
    }

    @Override
    public void close() {
      if (held != null) {
        held.close();
        held = null;
      }
    }
  }
}
