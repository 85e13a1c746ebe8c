package io.sediment.dataframes;

import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.rows.Rows;
import io.sediment.rrd.Ipc;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;

/** Gives each test an engine, and checks that it leaves no memory behind. */
abstract class WithEngine {
  final BufferAllocator allocator = Ipc.ALLOCATOR.newChildAllocator("test", 0, Long.MAX_VALUE);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  final Engine engine = new Engine(threads, 3, allocator);

  @AfterEach
  void leavesNothing() throws InterruptedException {
    threads.shutdown();
    assertThat(threads.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    allocator.close();
  }

  /** Each row's cells by column, without the nulls. */
  static List<Map<String, Object>> rows(Frame frame, Narrowing narrowing) {
    var all = new ArrayList<Map<String, Object>>();
    try (Rows rows = frame.read(narrowing)) {
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        if (batch.getRowCount() > 0) {
          ValueVectorUtility.validateFull(batch);
        }
        for (int i = 0; i < batch.getRowCount(); i++) {
          var row = new TreeMap<String, Object>();
          for (FieldVector vector : batch.getFieldVectors()) {
            Object cell = vector.getObject(i);
            if (cell != null) {
              row.put(vector.getName(), vector instanceof VarCharVector ? cell.toString() : cell);
            }
          }
          all.add(row);
        }
      }
    }
    return all;
  }
}
