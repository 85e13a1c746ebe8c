package io.sediment.ingest.inspection;

import io.sediment.datasets.Pack;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.storage.Storage;
import io.sediment.schemas.log.PackEntry;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** Writes packs. Requests that arrive while one is being written share the next. */
@Singleton
final class PackWriter {
  static final long TARGET_BYTES = 16 << 20;

  private record Waiting(List<Pack.Item> items, CompletableFuture<List<PackEntry>> entries) {}

  private final Storage storage;
  private final BlockingQueue<Waiting> queue = new LinkedBlockingQueue<>();
  private final Thread thread;

  PackWriter(Storage storage) {
    this.storage = storage;
    this.thread = Threads.start("pack-writer", this::run);
  }

  /** Returns once the items are durable, with where each of them is. */
  List<PackEntry> write(List<Pack.Item> items) {
    var waiting = new Waiting(items, new CompletableFuture<>());
    queue.add(waiting);
    return Threads.await(waiting.entries());
  }

  @PreDestroy
  void stop() {
    thread.interrupt();
  }

  private void run() {
    try {
      while (true) {
        var batch = new ArrayList<Waiting>();
        long bytes = 0;
        for (Waiting next = queue.take();
            next != null;
            next = bytes < TARGET_BYTES ? queue.poll() : null) {
          batch.add(next);
          bytes += next.items().stream().mapToLong(Pack.Item::sizeBytes).sum();
        }
        store(batch);
      }
    } catch (InterruptedException stopping) {
      // Whatever still waits was never acknowledged to Kafka, and will be delivered again.
    }
  }

  private void store(List<Waiting> batch) {
    try {
      Pack pack = Pack.of(batch.stream().flatMap(waiting -> waiting.items().stream()).toList());
      storage.write(pack.key(), pack.bytes());
      int start = 0;
      for (Waiting waiting : batch) {
        waiting.entries().complete(pack.entries().subList(start, start + waiting.items().size()));
        start += waiting.items().size();
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      batch.forEach(waiting -> waiting.entries().completeExceptionally(e));
    }
  }
}
