package io.sediment.query.catalog;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sediment.catalog.StoredTable;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntryId;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.Totals;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An entry as the projection had it when a call began. */
public record Entry(
    EntryId id,
    String name,
    EntryKind kind,
    Settings settings,
    Totals totals,
    Instant createdAt,
    Instant updatedAt,
    @Nullable StoredTable table) {
  public long version() {
    return totals.getVersion();
  }

  @CanIgnoreReturnValue
  public StoredTable requireTable() {
    if (table == null) {
      throw CatalogException.of(ErrorCode.NOT_FOUND, "'%s' is a dataset, not a table.", name);
    }
    return table;
  }

  @CanIgnoreReturnValue
  public Entry requireDataset() {
    if (table != null) {
      throw CatalogException.of(ErrorCode.NOT_FOUND, "'%s' is a table, not a dataset.", name);
    }
    return this;
  }

  public Target target() {
    return new Target(id.toString(), null);
  }
}
