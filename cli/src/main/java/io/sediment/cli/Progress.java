package io.sediment.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/** One line on standard error that says what is going on, if a person is watching. */
final class Progress {
  private static final String CLEAR_LINE = "\r\033[K";
  private static final long REDRAW_MILLIS = 200;

  private Progress() {}

  /** Does the work, and meanwhile keeps showing the status. */
  static <T> T during(Terminal terminal, Supplier<String> status, Supplier<T> work) {
    if (!terminal.interactive()) {
      return work.get();
    }
    long start = System.nanoTime();
    Timer timer = new Timer("progress", true);
    Line line = new Line(terminal.err(), () -> status.get() + " (" + secondsSince(start) + " s)");
    timer.schedule(line, REDRAW_MILLIS, REDRAW_MILLIS);
    try {
      return work.get();
    } finally {
      timer.cancel();
      line.erase();
    }
  }

  static void showing(Terminal terminal, Supplier<String> status, Runnable work) {
    during(
        terminal,
        status,
        () -> {
          work.run();
          return work;
        });
  }

  private static long secondsSince(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos).toSeconds();
  }

  private static final class Line extends TimerTask {
    private final PrintWriter err;
    private final Supplier<String> status;
    private boolean erased;

    Line(PrintWriter err, Supplier<String> status) {
      this.err = err;
      this.status = status;
    }

    @Override
    public synchronized void run() {
      if (!erased) {
        err.append(CLEAR_LINE).append(Text.printable(status.get())).flush();
      }
    }

    synchronized void erase() {
      erased = true;
      err.append(CLEAR_LINE).flush();
    }
  }
}
