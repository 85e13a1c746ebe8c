package io.sediment.tables;

import io.sediment.rows.DataException;
import io.sediment.schemas.log.RecordCommit;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.schemas.log.TableWrite;
import java.util.Collection;
import java.util.Set;

/** The catalog's log, as one table's writer sees it. What is sent is recorded in that order. */
public interface TableLog {
  /** The table as the log has it, and those of the asked requests that have an outcome. */
  record Known(TableCommitted head, boolean deleted, Set<String> decided) {}

  Known read(Collection<String> requests);

  /** The snapshot is that commit, open until this returns. */
  void report(RecordCommit commit, Snapshot committed);

  void refuse(TableWrite request, DataException reason);

  /** What a caller should hear of a failure. One that may pass has the code UNAVAILABLE. */
  DataException explain(Throwable failure);

  /** Returns once {@link #read} shows everything that any writer has sent so far. */
  void settle();
}
