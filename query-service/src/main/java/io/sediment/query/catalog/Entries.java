package io.sediment.query.catalog;

import io.sediment.catalog.StoredTable;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntryId;
import io.sediment.platform.model.Nanos;
import io.sediment.schemas.StoredValues;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.Totals;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Looks entries up. It caches nothing, so a call sees every write acknowledged before it. */
@Singleton
public final class Entries {
  private static final String SELECT =
      """
      SELECT id, name, kind, settings, version, segments, layers, size_bytes, created_at, updated_at,
        lance_version, row_count, table_url
      FROM entries WHERE deleted_sequence IS NULL
      """;

  /** The creation or deletion of a dataset of recordings, or of a table. */
  public record Change(long sequence, EntryId entry, boolean deleted) {}

  private final Database database;

  Entries(Database database) {
    this.database = database;
  }

  public Optional<Entry> find(EntryId id) {
    return database.first(SELECT + "AND id = ?", Entries::read, id.toString());
  }

  public Optional<Entry> findNamed(String name) {
    return database.first(SELECT + "AND name = ?", Entries::read, name);
  }

  /** A name wins over an id that it looks like. */
  public Optional<Entry> findByNameOrId(String text) {
    Optional<EntryId> id = EntryId.tryParse(text);
    if (id.isEmpty()) {
      return findNamed(text);
    }
    String either = "AND (name = ? OR id = ?) ORDER BY name <> ?";
    return database.first(SELECT + either, Entries::read, text, id.get().toString(), text);
  }

  public Entry get(EntryId id) {
    return find(id).orElseThrow(() -> notFound(id.toString()));
  }

  public Entry getByNameOrId(String text) {
    return findByNameOrId(text).orElseThrow(() -> notFound(text));
  }

  /** The entry that an accepted request was about. */
  public Entry concerned(Report report) {
    if (report.getOutcome().getEntry() == null) {
      throw CatalogException.invalid(
          "The id '%s' belongs to another kind of request.", report.getOutcome().getRequest());
    }
    return get(EntryId.parse(report.getOutcome().getEntry()));
  }

  /** Names a dataset of recordings, which the registry creates if the name is free. */
  public Target targetOrNew(String nameOrId) {
    String name =
        EntryId.tryParse(nameOrId)
            .flatMap(id -> findByNameOrId(nameOrId))
            .map(Entry::name)
            .orElse(nameOrId);
    return new Target(EntryId.random().toString(), name);
  }

  /** In the order of their names. */
  public List<Entry> page(String afterName, int limit, boolean withHidden) {
    return database.list(
        SELECT + "AND name > ? AND (? OR NOT name ^@ '__') ORDER BY name LIMIT ?",
        Entries::read,
        afterName,
        withHidden,
        limit);
  }

  public Optional<Entry> lastChanged() {
    return database.first(
        SELECT + "AND layers > 0 ORDER BY updated_at DESC LIMIT 1", Entries::read);
  }

  public Optional<Entry> lastChangedTable() {
    return database.first(
        SELECT + "AND kind = 'TABLE' ORDER BY updated_at DESC LIMIT 1", Entries::read);
  }

  public List<Entry> all() {
    return page("", Integer.MAX_VALUE, true);
  }

  /** The sequence number of the newest event that has been projected. */
  public long sequence() {
    return database.list("SELECT sequence FROM progress", row -> row.getLong(1)).get(0);
  }

  public List<Change> changesAfter(long sequence) {
    return database.list(
        """
        SELECT change.sequence, id, change.deleted
        FROM entries, LATERAL (VALUES (created_sequence, false), (deleted_sequence, true))
          AS change (sequence, deleted)
        WHERE coalesce(deleted_sequence, created_sequence) > ? AND change.sequence > ?
          AND kind IN ('DATASET', 'TABLE')
        ORDER BY 1""",
        row -> new Change(row.getLong(1), EntryId.parse(row.getString(2)), row.getBoolean(3)),
        sequence,
        sequence);
  }

  public static CatalogException notFound(String nameOrId) {
    return CatalogException.of(ErrorCode.NOT_FOUND, "Entry '%s' was not found.", nameOrId);
  }

  private static Entry read(ResultSet row) throws SQLException {
    EntryKind kind = EntryKind.valueOf(row.getString(3));
    return new Entry(
        EntryId.parse(row.getString(1)),
        row.getString(2),
        kind,
        StoredValues.decode(Settings.class, row.getBytes(4)),
        new Totals(row.getLong(5), row.getLong(6), row.getLong(7), row.getLong(8)),
        Nanos.toInstant(row.getLong(9)),
        Nanos.toInstant(row.getLong(10)),
        kind == EntryKind.TABLE ? StoredTable.read(row) : null);
  }
}
