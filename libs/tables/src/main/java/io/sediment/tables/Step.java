package io.sediment.tables;

import java.util.Optional;

/** A piece of upkeep. It writes files beside the table's, and leaves the commit to the writer. */
@FunctionalInterface
public interface Step {
  record Result(Change change, long rowsRewritten, long rowsIndexed, long bytesWritten) {}

  /** Empty if the work turned out to be of no use. The planned snapshot must still be open. */
  Optional<Result> run();
}
