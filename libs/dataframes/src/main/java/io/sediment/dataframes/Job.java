package io.sediment.dataframes;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import io.sediment.rrd.Chunk;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Pieces that one thread computes together. Whichever thread comes first runs it. */
final class Job implements Runnable {
  /** Reading the chunks again for the rest of a piece must cost little beside what was written. */
  private static final long MIN_OUTPUT_BYTES = 8 << 20;

  private static final long MAX_OUTPUT_BYTES = 64 << 20;

  /** The first rows, and the pieces that hold the others. */
  record Result(List<ArrowRecordBatch> batches, List<Piece> rest) {}

  private final DatasetSource source;
  private final BatchWriters writers;
  private final List<Piece> pieces;
  private final long outputBytes;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private final CompletableFuture<Result> result = new CompletableFuture<>();
  private boolean offered;

  Job(DatasetSource source, BatchWriters writers, List<Piece> pieces) {
    this.source = source;
    this.writers = writers;
    this.pieces = pieces;
    long inputBytes = pieces.stream().mapToLong(Job::weight).sum();
    outputBytes = Longs.constrainToRange(inputBytes, MIN_OUTPUT_BYTES, MAX_OUTPUT_BYTES);
  }

  /** Even a piece that has no chunks is some work. */
  static long weight(Piece piece) {
    long bytes = 1 << 10;
    for (ChunkAddress chunk : piece.chunks()) {
      bytes += chunk.heapBytes();
    }
    return bytes;
  }

  /** About the most that its result holds. */
  long outputBytes() {
    return outputBytes;
  }

  void offerTo(Executor executor) {
    if (!offered) {
      offered = true;
      executor.execute(this);
    }
  }

  @Override
  public void run() {
    if (claimed.compareAndSet(false, true)) {
      // The future catches errors too, so that no reader waits for good.
      Future<?> unused = result.completeAsync(this::compute, Runnable::run);
    }
  }

  Result await() {
    run();
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }

  void cancel() {
    claimed.set(true);
    Future<?> unused = result.thenAccept(done -> done.batches.forEach(ArrowRecordBatch::close));
  }

  private Result compute() {
    var addresses = new ArrayList<ChunkAddress>();
    pieces.forEach(piece -> addresses.addAll(piece.chunks()));
    var rest = new ArrayList<Piece>();
    return ChunkReader.read(
        source,
        addresses,
        chunks -> new Result(writers.collect(outputBytes, out -> write(chunks, out, rest)), rest));
  }

  private void write(List<Chunk> chunks, BatchWriter out, List<Piece> rest) {
    int first = 0;
    for (Piece piece : pieces) {
      List<Chunk> own = chunks.subList(first, first + piece.chunks().size());
      rest.addAll(rest.isEmpty() && !out.isFull() ? piece.write(own, out) : List.of(piece));
      first += own.size();
    }
  }
}
