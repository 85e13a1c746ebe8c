package io.sediment.query.http;

import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.ErrorCode;
import jakarta.inject.Singleton;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The threads of gRPC calls and {@link Routes}, which block for as long as their clients are slow.
 */
@Singleton
public final class Workers {
  /** Before Quarkus's own limit on a body's size, since these routes set their own. */
  public static final int ROUTE_ORDER = -100;

  private static final int MAX_CALLS = 1024;

  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0, MAX_CALLS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Threads.named("call"));

  /** Runs the work, and hands any failure of it, or a refusal to start it, to the callback. */
  public void run(Runnable work, Consumer<CatalogException> onFailure) {
    try {
      threads.execute(
          () -> {
            try {
              work.run();
            } catch (CancellationException e) {
              // Mostly the client has left, which is no fault to log.
              onFailure.accept(
                  CatalogException.of(ErrorCode.UNAVAILABLE, "The call was cancelled. Try again."));
            } catch (RuntimeException | VirtualMachineError | LinkageError e) {
              onFailure.accept(CatalogException.from(e));
            }
          });
    } catch (RejectedExecutionException e) {
      onFailure.accept(
          CatalogException.of(
              ErrorCode.UNAVAILABLE, "%d calls are under way. Try again shortly.", MAX_CALLS));
    }
  }
}
