package io.sediment.catalog;

import io.sediment.platform.database.Database;
import io.sediment.schemas.log.TableCommitted;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the projection has it.
 *
 * @param url null for a table in Sediment's own storage
 */
public record StoredTable(TableCommitted head, @Nullable String url) {
  public static final String COLUMNS =
      "id, version, lance_version, row_count, size_bytes, table_url";

  /** From a row of entries that has {@link #COLUMNS}. */
  public static StoredTable read(ResultSet row) throws SQLException {
    return new StoredTable(
        new TableCommitted(
            row.getString("id"),
            row.getLong("version"),
            row.getLong("lance_version"),
            row.getLong("row_count"),
            row.getLong("size_bytes")),
        row.getString("table_url"));
  }

  public static Optional<StoredTable> find(Database database, String id) {
    return database.first(
        "SELECT " + COLUMNS + " FROM entries WHERE id = ? AND deleted_sequence IS NULL",
        StoredTable::read,
        id);
  }

  public String id() {
    return head.getEntry();
  }

  /** Whether other programs may commit to it. */
  public boolean isShared() {
    return url != null;
  }
}
