package io.sediment.dataframes;

import com.google.common.primitives.Longs;
import io.sediment.rows.DataException;
import io.sediment.rrd.ColumnBuilder;
import io.sediment.schemas.log.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** Copies cells into record batches of a good size, until it has written its allowance. */
final class BatchWriter {
  private static final long MIN_BATCH_BYTES = 2 << 20;
  private static final long MAX_BATCH_BYTES = 32 << 20;

  /** Each column of each batch has a fixed cost, here and in the client. */
  private static final long BATCH_BYTES_A_COLUMN = 8 << 10;

  private static final long MAX_ROW_BYTES = 256 << 20;

  private final List<ColumnBuilder> builders;
  private final long fixedRowBytes;
  private final long fullBatchBytes;
  private final List<ArrowRecordBatch> batches = new ArrayList<>();
  private long allowanceBytes;
  private int batchRows;
  private long batchBytes;

  /** As many rows as last made most of a batch. */
  private long step = MIN_BATCH_BYTES;

  BatchWriter(Schema schema, BufferAllocator allocator) {
    builders =
        schema.getFields().stream().map(field -> ColumnBuilder.of(field, allocator)).toList();
    fixedRowBytes = 1 + builders.stream().mapToLong(ColumnBuilder::fixedBytes).sum();
    fullBatchBytes =
        Longs.constrainToRange(
            builders.size() * BATCH_BYTES_A_COLUMN, MIN_BATCH_BYTES, MAX_BATCH_BYTES);
  }

  /** Returns the batches of what the work writes. They are the caller's to close. */
  List<ArrowRecordBatch> collect(long allowanceBytes, Runnable work) {
    this.allowanceBytes = allowanceBytes;
    try {
      work.run();
      flush();
      List<ArrowRecordBatch> written = List.copyOf(batches);
      batches.clear();
      return written;
    } finally {
      batches.forEach(ArrowRecordBatch::close);
      batches.clear();
      reset();
    }
  }

  boolean isFull() {
    return allowanceBytes <= 0;
  }

  /** Returns the first row that it did not write, which is {@code to} unless it became full. */
  int write(List<Cells> columns, int from, int to) {
    int row = from;
    while (row < to && !isFull()) {
      int count = (int) Math.min(to - row, step);
      long bytes = measure(columns, row, count, count == 1 ? MAX_ROW_BYTES : fullBatchBytes);
      if (bytes > fullBatchBytes && count > 1) {
        step = count / 2;
      } else {
        append(columns, row, count, bytes);
        row += count;
        if (count == step && bytes < fullBatchBytes / 2) {
          step *= 2;
        }
      }
    }
    return row;
  }

  private long measure(List<Cells> columns, int row, int count, long limit) {
    long bytes = fixedRowBytes * count;
    for (int i = 0; i < columns.size() && bytes <= limit; i++) {
      bytes += columns.get(i).bytes(row, row + count, limit - bytes);
    }
    return bytes;
  }

  private void append(List<Cells> columns, int row, int count, long bytes) {
    if (bytes > MAX_ROW_BYTES) {
      throw DataException.of(
          ErrorCode.TOO_LARGE,
          "A row would take more than %,d bytes. Select fewer columns.",
          MAX_ROW_BYTES);
    }
    if (batchBytes + bytes > fullBatchBytes) {
      flush();
    }
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).appendTo(builders.get(i), row, row + count);
    }
    batchRows += count;
    batchBytes += bytes;
    allowanceBytes -= bytes;
  }

  private void flush() {
    if (batchRows > 0) {
      var nodes = new ArrayList<ArrowFieldNode>();
      var buffers = new ArrayList<ArrowBuf>();
      builders.forEach(builder -> builder.unload(nodes, buffers));
      batches.add(new ArrowRecordBatch(batchRows, nodes, buffers));
      reset();
    }
  }

  private void reset() {
    builders.forEach(ColumnBuilder::close);
    batchRows = 0;
    batchBytes = 0;
  }
}
