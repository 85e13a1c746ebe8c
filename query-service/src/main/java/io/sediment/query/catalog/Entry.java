package io.sediment.query.catalog;

import io.sediment.platform.model.EntryId;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.Totals;
import java.time.Instant;

/** An entry as the projection had it when a call began. */
public record Entry(
    EntryId id,
    String name,
    EntryKind kind,
    Settings settings,
    Totals totals,
    Instant createdAt,
    Instant updatedAt) {
  public long version() {
    return totals.getVersion();
  }

  public Target target() {
    return new Target(id.toString(), null);
  }
}
