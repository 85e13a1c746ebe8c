package io.sediment.sql;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

/**
 * What queries may take.
 *
 * @param timeout for one query, from its start to its last row
 * @param memoryBytes for one query's sorts, joins and groups
 * @param concurrency how many queries run at once
 * @param longestWait how long a further one waits for its turn
 */
public record Limits(Duration timeout, long memoryBytes, int concurrency, Duration longestWait) {
  public Limits {
    checkArgument(timeout.toMillis() > 0, "The time limit of SQL must be positive.");
    checkArgument(memoryBytes >= 16 << 20, "The memory limit of SQL must be at least 16 MiB.");
    checkArgument(concurrency > 0, "The concurrency of SQL must be at least 1.");
  }
}
