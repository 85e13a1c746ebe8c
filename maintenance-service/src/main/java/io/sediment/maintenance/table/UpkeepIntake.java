package io.sediment.maintenance.table;

import io.sediment.catalog.Lane;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.WireFormat;
import io.sediment.schemas.log.MaintainTable;
import io.smallrye.common.annotation.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * Takes requests for upkeep. Those of one table run in turn, and hints that pile up count as one.
 */
@Singleton
final class UpkeepIntake {
  private final Lane lane = new Lane("upkeep", 1024);
  private final TableMaintainer maintainer;
  private final Map<String, CompletableFuture<Void>> lastOfTable = new ConcurrentHashMap<>();
  private final Set<String> hinted = ConcurrentHashMap.newKeySet();

  /** Each rewrite holds a fragment's pages in memory, and competes with callers for the cores. */
  private final Semaphore running = new Semaphore(Math.max(2, Threads.CORES / 2), true);

  UpkeepIntake(TableMaintainer maintainer) {
    this.maintainer = maintainer;
  }

  @Incoming("upkeep")
  @Blocking
  CompletionStage<Void> take(Message<byte[]> message) {
    ConsumerRecord<byte[], byte[]> record = Lane.recordOf(message);
    MaintainTable request = WireFormat.decode(Topic.UPKEEP, record.headers(), record.value());
    return lane.admit(message, workers -> enqueue(request, workers));
  }

  @PreDestroy
  void stop() {
    lane.close();
  }

  private CompletableFuture<Void> enqueue(MaintainTable request, Executor workers) {
    String entry = request.getEntry();
    CompletableFuture<Void> idle = CompletableFuture.completedFuture(null);
    if (!request.getAwaited() && !hinted.add(entry)) {
      return idle;
    }
    CompletableFuture<Void> done =
        lastOfTable.getOrDefault(entry, idle).thenRunAsync(() -> run(request), workers);
    lastOfTable.put(entry, done);
    return done.whenComplete((nothing, failure) -> lastOfTable.remove(entry, done));
  }

  private void run(MaintainTable request) {
    running.acquireUninterruptibly();
    try {
      if (!request.getAwaited()) {
        hinted.remove(request.getEntry());
      }
      maintainer.maintain(request);
    } finally {
      running.release();
    }
  }
}
