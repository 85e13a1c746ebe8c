package io.sediment.platform.concurrent;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Named daemon threads, and work spread over them. */
public final class Threads {
  /** Enough to hide the latency of an object store. */
  public static final int REMOTE_PARALLELISM = 64;

  public static final int CORES = Runtime.getRuntime().availableProcessors();

  private static final ExecutorService HELPERS =
      new ThreadPoolExecutor(
          0,
          2 * REMOTE_PARALLELISM,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          named("helper"));

  private Threads() {}

  public static ThreadFactory named(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name + "-%d").build();
  }

  public static Thread start(String name, Runnable work) {
    Thread thread = named(name).newThread(work);
    thread.start();
    return thread;
  }

  /**
   * Maps the items in parallel, keeping their order. The caller works too, so it gets on even while
   * every helper is stuck on another caller's slow item. The first failure ends the work.
   */
  public static <T, R> List<R> map(List<T> items, int parallelism, Function<T, R> work) {
    var results = new ArrayList<R>(Collections.nCopies(items.size(), null));
    var next = new AtomicInteger();
    Runnable drain =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
              results.set(i, work.apply(items.get(i)));
            }
          } finally {
            next.set(items.size());
          }
        };
    var helpers = new ArrayList<CompletableFuture<Void>>();
    try {
      while (helpers.size() + 1 < Math.min(parallelism, items.size())) {
        helpers.add(CompletableFuture.runAsync(drain, HELPERS));
      }
    } catch (RejectedExecutionException allBusy) {
      // Those that started will do.
    }
    drain.run();
    helpers.forEach(Threads::await);
    return results;
  }

  /** Waits for the result, and throws a failure as it was thrown. */
  public static <T> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }
}
