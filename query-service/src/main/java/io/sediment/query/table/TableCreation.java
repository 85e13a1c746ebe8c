package io.sediment.query.table;

import io.sediment.catalog.TableStorage;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.model.EntryId;
import io.sediment.platform.model.Principals;
import io.sediment.platform.model.RequestId;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Writes;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.CreateTable;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.MaintainTable;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StoredObject;
import io.sediment.tables.Snapshot;
import io.sediment.tables.TableFolder;
import io.sediment.tables.TableSchema;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes or adopts a Lance table, and then asks the registry for its entry. */
@Singleton
public final class TableCreation {
  private final Entries entries;
  private final TableStorage tables;
  private final Writes writes;
  private final Publisher publisher;
  private final Storage storage;

  TableCreation(
      Entries entries, TableStorage tables, Writes writes, Publisher publisher, Storage storage) {
    this.entries = entries;
    this.tables = tables;
    this.writes = writes;
    this.publisher = publisher;
    this.storage = storage;
  }

  /** With no URL, it goes in Sediment's own storage. Closes the rows. */
  public Report create(
      @Nullable RequestId request,
      String name,
      @Nullable ObjectUrl url,
      List<String> key,
      Rows rows) {
    try (rows) {
      checkFree(name);
      TableSchema schema = TableSchema.define(rows.schema(), key);
      if (url != null) {
        checkVacant(url);
      }
      String id = EntryId.random().toString();
      String place = url == null ? null : url.toString();
      TableFolder folder = tables.folder(id, place);
      boolean inUse = false;
      try (Snapshot table = folder.create(schema, rows, true)) {
        inUse = true;
        Report report =
            enter(request, name, place, table.describe(id, Long.signum(table.rowCount())));
        inUse = id.equals(report.getOutcome().getEntry());
        return report;
      } catch (CatalogException failure) {
        inUse &=
            failure.code() == ErrorCode.OUTCOME_UNKNOWN || failure.code() == ErrorCode.UNAVAILABLE;
        throw failure;
      } finally {
        if (!inUse && url == null) {
          folder.discard();
        }
      }
    }
  }

  public Report adopt(@Nullable RequestId request, String name, ObjectUrl url) {
    checkFree(name);
    storage.checkTableFolder(url);
    String id = EntryId.random().toString();
    try (Snapshot table = tables.folder(id, url.toString()).openNewest()) {
      table.checkAdoptable();
      return writes.command(request, new CreateTable(name, url.toString(), table.describe(id, 1)));
    } catch (DataException failure) {
      throw failure.code() == ErrorCode.SOURCE_CHANGED
          ? CatalogException.of(ErrorCode.NOT_FOUND, "There is no Lance table at %s.", url)
          : failure;
    }
  }

  private Report enter(
      @Nullable RequestId request, String name, @Nullable String url, TableCommitted first) {
    Report report = writes.command(request, new CreateTable(name, url, first));
    if (first.getRows() > 0) {
      // For the index on the key.
      Origin origin = RequestId.random().origin(Principals.MAINTENANCE);
      var unused = publisher.send(new MaintainTable(origin, first.getEntry(), false, false, true));
    }
    return report;
  }

  /** The registry decides; this spares the upload. */
  private void checkFree(String name) {
    if (entries.findNamed(name).isPresent()) {
      throw CatalogException.of(
          ErrorCode.ALREADY_EXISTS, "An entry named '%s' already exists.", name);
    }
  }

  private void checkVacant(ObjectUrl url) {
    storage.checkTableFolder(url);
    if (storage.isReadOnly(url)) {
      throw CatalogException.of(ErrorCode.FORBIDDEN, "%s is in a read-only location.", url);
    }
    try (Stream<StoredObject> files = storage.store().list(url)) {
      if (files.findAny().isPresent()) {
        throw CatalogException.of(
            ErrorCode.ALREADY_EXISTS, "%s is not empty. If it holds a table, register that.", url);
      }
    }
  }
}
