package io.sediment.dataframes;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import io.sediment.rows.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a frame's pieces, in order. Other threads compute a few jobs ahead of the reader, and
 * stop when it does.
 */
final class Pipeline implements Rows {
  /** Small pieces are gathered into jobs of this weight, and so into batches of a good size. */
  private static final long JOB_BYTES = 4 << 20;

  /**
   * For all reads together. Beyond it, each reader computes only the rows that it is asking for.
   */
  private static final long AHEAD_BYTES = 192 << 20;

  private final Engine engine;
  private final DatasetSource source;
  private final PeekingIterator<Piece> pieces;
  private final BatchWriters writers;
  private final VectorSchemaRoot root;
  private final Deque<Job> jobs = new ArrayDeque<>();
  private final Deque<ArrowRecordBatch> ready = new ArrayDeque<>();

  Pipeline(Engine engine, DatasetSource source, Schema schema, Iterator<Piece> pieces) {
    this.engine = engine;
    this.source = source;
    this.pieces = Iterators.peekingIterator(pieces);
    this.writers = new BatchWriters(schema, engine.allocator());
    this.root = VectorSchemaRoot.create(schema, engine.allocator());
  }

  @Override
  public Schema schema() {
    return root.getSchema();
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    if (ready.isEmpty()) {
      finishJob();
    }
    if (!ready.isEmpty()) {
      try (ArrowRecordBatch batch = ready.remove()) {
        new VectorLoader(root).load(batch);
      }
      return root;
    }
    // An empty batch lets the reader give up on a long search that finds nothing.
    root.clear();
    root.setRowCount(0);
    return jobs.isEmpty() ? null : root;
  }

  @Override
  public void close() {
    jobs.forEach(Job::cancel);
    jobs.clear();
    ready.forEach(ArrowRecordBatch::close);
    ready.clear();
    root.close();
  }

  private void finishJob() {
    plan();
    Job first = jobs.poll();
    if (first != null) {
      // The reader runs the first job unless another thread has, so a small query needs no other.
      runAhead();
      Job.Result result = first.await();
      ready.addAll(result.batches());
      for (Piece piece : Lists.reverse(result.rest())) {
        jobs.addFirst(new Job(source, writers, List.of(piece)));
      }
      plan();
      runAhead();
    }
  }

  private void plan() {
    while (jobs.size() < engine.parallelism() && pieces.hasNext()) {
      var gathered = new ArrayList<Piece>(List.of(pieces.next()));
      long bytes = Job.weight(gathered.get(0));
      while (pieces.hasNext()) {
        bytes += Job.weight(requireNonNull(pieces.peek()));
        if (bytes > JOB_BYTES) {
          break;
        }
        gathered.add(pieces.next());
      }
      jobs.add(new Job(source, writers, gathered));
    }
  }

  private void runAhead() {
    long bytes = engine.allocator().getAllocatedMemory();
    for (Job job : Iterables.limit(jobs, engine.parallelism())) {
      bytes += job.outputBytes();
      if (bytes <= AHEAD_BYTES) {
        job.offerTo(engine.executor());
      }
    }
  }
}
