package io.sediment.query.table;

import com.google.common.collect.Comparators;
import io.sediment.catalog.StoredTable;
import io.sediment.catalog.TableStorage;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Nanos;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.storage.ObjectUrl;
import io.sediment.tables.Change;
import io.sediment.tables.Snapshot;
import io.sediment.tables.TableFolder;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens the versions of tables. It opens only commits that the log names. */
@Singleton
public final class TableReads {
  /** One version of a table, as it was first committed. */
  public record VersionView(long version, long rows, Instant committedAt) {}

  private final Database database;
  private final Entries entries;
  private final TableStorage tables;
  private final Writes writes;
  private final Storage storage;

  TableReads(
      Database database, Entries entries, TableStorage tables, Writes writes, Storage storage) {
    this.database = database;
    this.entries = entries;
    this.tables = tables;
    this.writes = writes;
    this.storage = storage;
  }

  /** The entry as it is once whatever another program has committed to it has become a version. */
  public Entry current(Entry entry) {
    StoredTable table = entry.requireTable();
    if (!table.isShared()) {
      return entry;
    }
    TableFolder folder = tables.folder(table);
    storage.checkReadable(folder.url());
    if (folder.newestVersion() == table.head().getLanceVersion()) {
      return entry;
    }
    writes.write(null, entry, tables.tickets().issue(new Change.Refresh()), null);
    return entries.get(entry.id());
  }

  /** With no version, the entry's own. The caller closes it. */
  public Snapshot open(Entry entry, @Nullable Long version) {
    StoredTable table = entry.requireTable();
    if (version == null || version == entry.version()) {
      return tables.openHead(table);
    }
    if (version < 0 || version > entry.version()) {
      throw CatalogException.of(
          ErrorCode.NOT_FOUND,
          "Table '%s' has no version %d. Its newest is %d.",
          entry.name(),
          version,
          entry.version());
    }
    return lanceVersion(
            table, "AND version <= ? ORDER BY version DESC, lance_version DESC", version)
        .map(commit -> tables.open(table, commit))
        .orElseGet(() -> beforeFirst(table));
  }

  /** The version that was the newest at that time. */
  public long versionAt(Entry entry, Instant time) {
    long nanos = Nanos.of(Comparators.max(Comparators.min(time, Instant.now()), Instant.EPOCH));
    return database
        .first(
            "SELECT version FROM table_commits WHERE entry = ? AND committed_at <= ? AND version <= ?"
                + " ORDER BY version DESC LIMIT 1",
            row -> row.getLong(1),
            entry.requireTable().id(),
            nanos,
            entry.version())
        .orElseThrow(
            () ->
                CatalogException.of(
                    ErrorCode.NOT_FOUND,
                    "Table '%s' did not exist at %s. It was created at %s.",
                    entry.name(),
                    time,
                    entry.createdAt()));
  }

  List<VersionView> versions(Entry entry, long after, int limit) {
    return database.list(
        """
        SELECT DISTINCT ON (version) version, row_count, committed_at FROM table_commits
        WHERE entry = ? AND version > ? ORDER BY version, lance_version LIMIT ?""",
        row -> new VersionView(row.getLong(1), row.getLong(2), Nanos.toInstant(row.getLong(3))),
        entry.requireTable().id(),
        after,
        limit);
  }

  public ObjectUrl url(Entry entry) {
    return tables.folder(entry.requireTable()).url();
  }

  /** A table that began with rows has no commit for version 0. */
  private Snapshot beforeFirst(StoredTable table) {
    long first =
        lanceVersion(table, "AND version > ? ORDER BY version, lance_version", 0).orElseThrow();
    try (Snapshot snapshot = tables.open(table, first)) {
      return snapshot.withoutRows();
    }
  }

  private Optional<Long> lanceVersion(StoredTable table, String choice, long version) {
    return database.first(
        "SELECT lance_version FROM table_commits WHERE entry = ? " + choice + " LIMIT 1",
        row -> row.getLong(1),
        table.id(),
        version);
  }
}
