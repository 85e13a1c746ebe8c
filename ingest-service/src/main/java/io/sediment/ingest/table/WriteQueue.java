package io.sediment.ingest.table;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.sediment.catalog.TableStorage;
import io.sediment.platform.model.Principals;
import io.sediment.schemas.log.TableWrite;
import io.sediment.storage.StorageException;
import io.sediment.tables.TableWriter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The writes that wait for one table. Whatever arrives during a commit goes into the next. */
final class WriteQueue {
  private static final Logger LOG = Logger.getLogger(WriteQueue.class);
  private static final int GROUP_REQUESTS = 256;
  private static final long GROUP_BYTES = 32 << 20;

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /**
   * A commit costs many times what a write does, and busy callers left to themselves arrive in
   * twos. So within this time of a commit, the next waits for as many. A lone caller never waits.
   */
  private static final Duration GATHERING = Duration.ofMillis(40);

  private record Waiting(TableWrite write, CompletableFuture<Void> done) {}

  private final KafkaTableLog log;
  private final TableStorage tables;
  private final RetryPolicy<Object> untilItPasses;
  private final Queue<Waiting> waiting = new ArrayDeque<>();

  /** How many were writing at once, as of the last commit. */
  private int callers;

  private long gatherUntil;
  private boolean working;
  private boolean retired;
  private @Nullable TableWriter writer;

  WriteQueue(KafkaTableLog log, TableStorage tables) {
    this.log = log;
    this.tables = tables;
    untilItPasses =
        RetryPolicy.builder()
            .withBackoff(Duration.ofMillis(10), Duration.ofSeconds(5))
            .withJitter(0.5)
            .withMaxRetries(-1)
            .onRetry(
                attempt -> {
                  if (attempt.getAttemptCount() % 10 == 0) {
                    LOG.warnf(
                        "Writes to table %s are waiting: %s",
                        log.entry(), attempt.getLastException());
                  }
                })
            .build();
  }

  /** Completes once the log has the write's outcome. */
  synchronized CompletableFuture<Void> add(TableWrite write, Executor workers) {
    var done = new CompletableFuture<Void>();
    waiting.add(new Waiting(write, done));
    if (!working) {
      working = true;
      workers.execute(() -> work(workers));
    } else if (waiting.size() >= callers) {
      notifyAll();
    }
    return done;
  }

  synchronized void retire() {
    retired = true;
    if (!working && writer != null) {
      writer.close();
    }
  }

  private void work(Executor workers) {
    for (List<Waiting> group = next(List.of()); !group.isEmpty(); group = next(group)) {
      List<Waiting> decided = group;
      Failsafe.with(untilItPasses)
          .run(
              attempt ->
                  writer()
                      .write(
                          decided.stream().map(Waiting::write).toList(),
                          attempt.getElapsedTime().compareTo(PATIENCE) < 0));
      var unused =
          log.sent()
              .whenCompleteAsync(
                  (sent, failure) -> decided.forEach(each -> finish(each, failure)), workers);
    }
  }

  /** Waits a little for the callers of the last commit, if there were several, to write again. */
  private synchronized List<Waiting> next(List<Waiting> last) {
    if (!last.isEmpty()) {
      callers = Math.min(callersIn(last) + callersIn(waiting), GROUP_REQUESTS);
      gatherUntil = System.nanoTime() + GATHERING.toNanos();
    }
    try {
      while (!waiting.isEmpty()
          && waiting.size() < callers
          && gatherUntil - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, gatherUntil - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    var group = new ArrayList<Waiting>();
    long bytes = 0;
    while (!waiting.isEmpty() && group.size() < GROUP_REQUESTS && bytes < GROUP_BYTES) {
      bytes += waiting.element().write().getTicketBytes();
      group.add(waiting.remove());
    }
    working = !group.isEmpty();
    if (retired) {
      retire();
    }
    return group;
  }

  /** Upkeep does not come back with another write, so nobody should wait for it. */
  private static int callersIn(Collection<Waiting> writes) {
    return (int)
        writes.stream()
            .filter(each -> !each.write().getOrigin().getPrincipal().equals(Principals.MAINTENANCE))
            .count();
  }

  private TableWriter writer() {
    if (writer == null) {
      writer = new TableWriter(log.entry(), log.folder(), log.isShared(), tables.tickets(), log);
    }
    return writer;
  }

  private void finish(Waiting request, @Nullable Throwable failure) {
    if (failure != null) {
      request.done().completeExceptionally(failure);
      return;
    }
    try {
      tables.tickets().discard(request.write());
    } catch (StorageException e) {
      LOG.warnf("A ticket was left behind: %s", e.getMessage());
    }
    request.done().complete(null);
  }
}
