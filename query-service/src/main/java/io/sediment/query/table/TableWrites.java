package io.sediment.query.table;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sediment.catalog.TableStorage;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.RequestId;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.Upkeep;
import io.sediment.tables.Change;
import io.sediment.tables.Snapshot;
import io.sediment.tables.Staging;
import io.sediment.tables.Tickets;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stages a change to a table, and has the table's writer decide it. */
@Singleton
public final class TableWrites {
  /** The id of a request, and the version that it expects, if it has them. */
  public record Conditions(@Nullable RequestId id, @Nullable Long expectedVersion) {
    public static final Conditions NONE = new Conditions(null, null);
  }

  private final TableReads reads;
  private final TableStorage tables;
  private final Writes writes;
  private final Storage storage;

  TableWrites(TableReads reads, TableStorage tables, Writes writes, Storage storage) {
    this.reads = reads;
    this.tables = tables;
    this.writes = writes;
    this.storage = storage;
  }

  @CanIgnoreReturnValue
  public Report write(Entry entry, Conditions conditions, Function<Staging, Tickets.Stub> stage) {
    checkWritable(entry);
    Tickets.Stub ticket;
    try (Snapshot table = reads.open(reads.current(entry), null)) {
      ticket = stage.apply(new Staging(table, tables.tickets()));
    } catch (DataException refusal) {
      writes.recordRefusal("StageWrite", refusal);
      throw refusal;
    }
    return writes.write(conditions.id(), entry, ticket, conditions.expectedVersion());
  }

  Report change(Entry entry, Conditions conditions, Change change) {
    checkWritable(entry);
    return writes.write(
        conditions.id(), entry, tables.tickets().issue(change), conditions.expectedVersion());
  }

  /** Those that are read-only or have gone meanwhile are left out. */
  public List<UpkeepView> maintainAll(List<Entry> entries, boolean compact, boolean index) {
    var reports = new ArrayList<UpkeepView>();
    for (Entry entry : entries) {
      try {
        if (entry.table() != null && !isReadOnly(entry)) {
          reports.add(maintain(null, entry, compact, index));
        }
      } catch (CatalogException failure) {
        // One broken table must not keep the others from their upkeep.
        if (failure.code() != ErrorCode.NOT_FOUND) {
          reports.add(UpkeepView.failed(entry, failure));
        }
      }
    }
    return reports;
  }

  UpkeepView maintain(@Nullable RequestId id, Entry entry, boolean compact, boolean index) {
    checkWritable(entry);
    Upkeep upkeep = writes.maintain(id, reads.current(entry), compact, index).getUpkeep();
    if (upkeep == null) {
      throw CatalogException.invalid("The request's id belongs to another kind of request.");
    }
    return UpkeepView.of(entry, upkeep);
  }

  private boolean isReadOnly(Entry entry) {
    return entry.requireTable().isShared() && storage.isReadOnly(reads.url(entry));
  }

  private void checkWritable(Entry entry) {
    if (entry.requireTable().isShared()) {
      storage.checkReadable(reads.url(entry));
    }
    if (isReadOnly(entry)) {
      throw CatalogException.of(
          ErrorCode.FORBIDDEN, "Table '%s' is in a read-only location.", entry.name());
    }
  }
}
