package io.sediment.registry.catalog;

import io.sediment.schemas.log.AcceptedWrite;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.RecordCommit;
import io.sediment.schemas.log.RequestDecided;
import io.sediment.schemas.log.TableCommitted;
import java.util.List;

/** Records what a table's writer has decided. The commit has happened, so nothing is refused. */
final class CommitRecorder {
  private CommitRecorder() {}

  /** A successor reports again whatever it cannot find in the log. */
  static void record(Decision decision, RecordCommit report) {
    Catalog state = decision.state();
    TableCommitted commit = report.getCommit();
    // Without its table, as after a lost log, a report would stop the registry for good.
    if (state
        .find(Key.table(commit.getEntry()))
        .filter(head -> head.getLanceVersion() < commit.getLanceVersion())
        .isPresent()) {
      decision.emit(commit);
    }
    for (AcceptedWrite write : report.getWrites()) {
      String request = write.getOrigin().getRequest();
      if (state.outcome(request).isEmpty()) {
        var outcome =
            new Outcome(
                request,
                null,
                commit.getEntry(),
                commit.getVersion(),
                0,
                0,
                0,
                0,
                List.of(),
                write.getRowsWritten(),
                write.getRowsRemoved());
        decision.emit(write.getOrigin(), new RequestDecided(write.getAction(), outcome));
      }
    }
  }
}
