package io.sediment.sql;

import io.sediment.rows.Rows;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a running query, which the query's own thread hands over a batch at a time. So its
 * reader never enters DuckDB, and hears at once of a cancellation or a time-out.
 *
 * <p>{@link #schema} and {@link #next} wait, and throw the query's first failure.
 */
public final class Result implements Rows {
  private final BufferAllocator allocator;

  private @Nullable Schema schema;
  private @Nullable ArrowRecordBatch ready;
  private boolean complete;
  private @Nullable RuntimeException failure;

  /** Only the reader touches it. */
  private @Nullable VectorSchemaRoot current;

  Result(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  @Override
  public synchronized Schema schema() {
    while (schema == null) {
      await(() -> schema != null);
    }
    return schema;
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    try (ArrowRecordBatch batch = take()) {
      if (batch == null) {
        return null;
      }
      if (current == null) {
        current = VectorSchemaRoot.create(schema(), allocator);
      }
      new VectorLoader(current).load(batch);
      return current;
    }
  }

  /** Stops the query and its scans. Any thread may call it. */
  public void cancel() {
    fail(new CancellationException("The query was cancelled."));
  }

  @Override
  public void close() {
    cancel();
    if (current != null) {
      current.close();
    }
  }

  synchronized void begin(Schema schema) {
    this.schema = schema;
    notifyAll();
  }

  /** Takes the batch over, once the reader has taken the one before. */
  synchronized void put(ArrowRecordBatch batch) {
    try {
      await(() -> ready == null);
    } catch (RuntimeException e) {
      batch.close();
      throw e;
    }
    ready = batch;
    notifyAll();
  }

  synchronized void end() {
    complete = true;
    notifyAll();
  }

  /** The first failure counts: what DuckDB then reports is only its echo. */
  synchronized void fail(RuntimeException cause) {
    if (failure == null) {
      failure = cause;
    }
    if (ready != null) {
      ready.close();
      ready = null;
    }
    notifyAll();
  }

  synchronized boolean hasFailed() {
    return failure != null;
  }

  synchronized void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }

  private synchronized @Nullable ArrowRecordBatch take() {
    await(() -> ready != null || complete);
    ArrowRecordBatch batch = ready;
    ready = null;
    notifyAll();
    return batch;
  }

  private synchronized void await(BooleanSupplier condition) {
    try {
      while (failure == null && !condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The thread was interrupted.");
    }
    throwIfFailed();
  }
}
