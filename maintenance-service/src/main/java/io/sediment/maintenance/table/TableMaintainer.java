package io.sediment.maintenance.table;

import io.sediment.catalog.Outcomes;
import io.sediment.catalog.StoredTable;
import io.sediment.catalog.TableStorage;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.model.Principals;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.MaintainTable;
import io.sediment.schemas.log.RecordFact;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.TableMaintained;
import io.sediment.schemas.log.Upkeep;
import io.sediment.tables.Compaction;
import io.sediment.tables.Indexing;
import io.sediment.tables.Snapshot;
import io.sediment.tables.Step;
import io.sediment.tables.Tickets;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Compacts a table and extends its indexes. It writes the files, and the table's writer commits.
 */
@Singleton
final class TableMaintainer {
  private static final Logger LOG = Logger.getLogger(TableMaintainer.class);
  private static final Duration COMMIT_WAIT = Duration.ofMinutes(10);

  private final Database database;
  private final Publisher publisher;
  private final Outcomes outcomes;
  private final TableStorage tables;
  private final Compaction compaction = new Compaction();

  TableMaintainer(Database database, Publisher publisher, Outcomes outcomes, TableStorage tables) {
    this.database = database;
    this.publisher = publisher;
    this.outcomes = outcomes;
    this.tables = tables;
  }

  /** It throws nothing: a caller hears of a failure, and an unasked round is made up for later. */
  void maintain(MaintainTable request) {
    Object answer;
    try {
      answer = new RecordFact(new TableMaintained(request.getEntry(), work(request)));
    } catch (RuntimeException | OutOfMemoryError e) {
      CatalogException failure = CatalogException.from(e);
      if (failure.code() != ErrorCode.NOT_FOUND) {
        LOG.warnf("The upkeep of table %s failed: %s", request.getEntry(), failure.getMessage());
      }
      answer =
          new Refuse(
              MaintainTable.class.getSimpleName(),
              e instanceof DataException data
                  ? new Failure(data.code(), data.summary())
                  : failure.failure(),
              List.of());
    }
    if (request.getAwaited()) {
      var unused = publisher.send(new Command(request.getOrigin(), answer));
    }
  }

  private Upkeep work(MaintainTable request) {
    String entry = request.getEntry();
    var done = new ArrayList<Step.Result>();
    int fragmentsBefore;
    try (Snapshot table = open(entry)) {
      fragmentsBefore = table.fragmentCount();
      if (request.getCompact()) {
        compaction.plan(table, request.getAwaited()).forEach(step -> commit(entry, step, done));
      }
    }
    try (Snapshot table = open(entry)) {
      if (request.getIndex()) {
        Indexing.plan(table, request.getAwaited()).forEach(step -> commit(entry, step, done));
      }
      return new Upkeep(
          fragmentsBefore,
          table.fragmentCount(),
          done.stream().mapToLong(Step.Result::rowsRewritten).sum(),
          done.stream().mapToLong(Step.Result::bytesWritten).sum(),
          done.stream().mapToLong(Step.Result::rowsIndexed).sum());
    }
  }

  private void commit(String entry, Step step, List<Step.Result> done) {
    Optional<Step.Result> result = step.run();
    if (result.isEmpty()) {
      return;
    }
    Tickets.Stub ticket = tables.tickets().issue(result.get().change());
    try {
      outcomes.await(
          null,
          Principals.MAINTENANCE,
          COMMIT_WAIT,
          origin -> publisher.send(ticket.request(origin, entry, null)));
      done.add(result.get());
    } catch (CatalogException refusal) {
      // Writers never wait for upkeep, so one of them may have made this step useless.
      if (refusal.code() != ErrorCode.CONFLICT) {
        throw refusal;
      }
    }
  }

  private Snapshot open(String entry) {
    return tables.openHead(
        StoredTable.find(database, entry)
            .orElseThrow(
                () -> CatalogException.of(ErrorCode.NOT_FOUND, "Table %s was deleted.", entry)));
  }
}
