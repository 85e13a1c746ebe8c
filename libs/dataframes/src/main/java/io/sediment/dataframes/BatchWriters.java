package io.sediment.dataframes;

import static java.util.Objects.requireNonNullElseGet;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** The writers of one read. They are used again because each learns the sizes of its buffers. */
final class BatchWriters {
  private final Schema schema;
  private final BufferAllocator allocator;
  private final Queue<BatchWriter> idle = new ConcurrentLinkedQueue<>();

  BatchWriters(Schema schema, BufferAllocator allocator) {
    this.schema = schema;
    this.allocator = allocator;
  }

  /** As {@link BatchWriter#collect}, for any number of threads. */
  List<ArrowRecordBatch> collect(long allowanceBytes, Consumer<BatchWriter> work) {
    BatchWriter writer =
        requireNonNullElseGet(idle.poll(), () -> new BatchWriter(schema, allocator));
    List<ArrowRecordBatch> batches = writer.collect(allowanceBytes, () -> work.accept(writer));
    idle.add(writer);
    return batches;
  }
}
