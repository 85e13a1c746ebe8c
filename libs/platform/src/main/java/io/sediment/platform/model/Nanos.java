package io.sediment.platform.model;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times as the log and Rerun have them: nanoseconds since the epoch. */
public final class Nanos {
  private Nanos() {}

  public static long of(Instant time) {
    return Instant.EPOCH.until(time, ChronoUnit.NANOS);
  }

  public static Instant toInstant(long epochNanos) {
    return Instant.EPOCH.plusNanos(epochNanos);
  }
}
