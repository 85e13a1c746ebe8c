package io.sediment.standalone;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Runs the steps of a start side by side. */
final class Parallel {
  interface Step {
    void run() throws IOException;
  }

  private Parallel() {}

  /** Waits for every step even if one fails, so that the caller can stop all that was started. */
  static void run(Step... steps) throws IOException {
    try {
      CompletableFuture.allOf(
              Stream.of(steps).map(Parallel::start).toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw e;
    }
  }

  private static CompletableFuture<Void> start(Step step) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            step.run();
          } catch (IOException e) {
            throw new CompletionException(e);
          }
        },
        task -> new Thread(task, "start").start());
  }
}
