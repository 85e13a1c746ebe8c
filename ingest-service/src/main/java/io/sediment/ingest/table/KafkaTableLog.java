package io.sediment.ingest.table;

import com.google.common.base.Suppliers;
import io.sediment.catalog.Outcomes;
import io.sediment.catalog.StoredTable;
import io.sediment.catalog.TableStorage;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.model.Principals;
import io.sediment.platform.model.RequestId;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.MaintainTable;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.RecordCommit;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.TableWrite;
import io.sediment.tables.Snapshot;
import io.sediment.tables.TableFolder;
import io.sediment.tables.TableLog;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One table's writer speaks to the log through Kafka, and reads it in PostgreSQL. */
final class KafkaTableLog implements TableLog {
  private static final Duration SETTLING = Duration.ofMinutes(1);

  /**
   * Maintenance looks at a table after so many commits, and after any that changes so many rows.
   */
  private static final int COMMITS_BETWEEN_UPKEEP = 16;

  private static final long ROWS_BETWEEN_UPKEEP = 4096;

  private final String entry;
  private final Database database;
  private final Publisher publisher;
  private final Outcomes outcomes;
  private final TableStorage tables;
  private final Supplier<StoredTable> table = Suppliers.memoize(() -> find(List.of()).table());
  private CompletableFuture<Void> lastSent = CompletableFuture.completedFuture(null);
  private int commitsSinceUpkeep;

  private record Row(StoredTable table, boolean deleted, Set<String> decided) {}

  KafkaTableLog(
      String entry,
      Database database,
      Publisher publisher,
      Outcomes outcomes,
      TableStorage tables) {
    this.entry = entry;
    this.database = database;
    this.publisher = publisher;
    this.outcomes = outcomes;
    this.tables = tables;
  }

  String entry() {
    return entry;
  }

  TableFolder folder() {
    return tables.folder(table.get());
  }

  boolean isShared() {
    return table.get().isShared();
  }

  /** Completes once the broker has all that was sent, since it takes commands in order. */
  CompletableFuture<Void> sent() {
    return lastSent;
  }

  @Override
  public Known read(Collection<String> requests) {
    Row row = find(requests);
    return new Known(row.table().head(), row.deleted(), row.decided());
  }

  @Override
  public void report(RecordCommit commit, Snapshot committed) {
    tables.share(folder(), committed);
    lastSent = publisher.send(new Command(origin(), commit));
    long rows =
        commit.getWrites().stream()
            .mapToLong(each -> each.getRowsWritten() + each.getRowsRemoved())
            .sum();
    if (rows >= ROWS_BETWEEN_UPKEEP
        || (rows > 0 && ++commitsSinceUpkeep >= COMMITS_BETWEEN_UPKEEP)) {
      commitsSinceUpkeep = 0;
      // If it is lost, the next one does its work too.
      var unused = publisher.send(new MaintainTable(origin(), entry, false, true, true));
    }
  }

  @Override
  public void refuse(TableWrite request, DataException reason) {
    var refusal = new Refuse(request.getAction(), outcomes.forLog(entry, reason), List.of());
    lastSent = publisher.send(new Command(request.getOrigin(), refusal));
  }

  @Override
  public DataException explain(Throwable failure) {
    if (failure instanceof DataException known) {
      return known;
    }
    CatalogException error = CatalogException.from(failure);
    return switch (error.code()) {
      case OUTCOME_UNKNOWN -> DataException.of(ErrorCode.UNAVAILABLE, "The log did not answer.");
      // Nobody knows what an unexpected failure quotes.
      case INTERNAL ->
          DataException.of(error.code(), "The write failed.").quoting("%s", error.getMessage());
      default -> DataException.of(error.code(), "%s", error.getMessage());
    };
  }

  /** Commands have one order, so the outcome of this one comes after those of all earlier ones. */
  @Override
  public void settle() {
    var repeat = new RecordCommit(table.get().head(), List.of());
    outcomes.await(
        null, Principals.WRITER, SETTLING, origin -> publisher.send(new Command(origin, repeat)));
  }

  private Row find(Collection<String> requests) {
    return database
        .first(
            "SELECT "
                + StoredTable.COLUMNS
                + ", deleted_sequence IS NOT NULL AS deleted,"
                + " array(SELECT id FROM requests WHERE id = ANY (?)) AS decided"
                + " FROM entries WHERE id = ?",
            row ->
                new Row(
                    StoredTable.read(row),
                    row.getBoolean("deleted"),
                    Set.of((String[]) row.getArray("decided").getArray())),
            requests.toArray(String[]::new),
            entry)
        .orElseThrow(
            () ->
                CatalogException.of(
                    ErrorCode.UNAVAILABLE, "The projection lacks table %s.", entry));
  }

  private static Origin origin() {
    return RequestId.random().origin(Principals.WRITER);
  }
}
