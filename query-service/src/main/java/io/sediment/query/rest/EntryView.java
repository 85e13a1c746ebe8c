package io.sediment.query.rest;

import com.google.common.base.Ascii;
import io.sediment.query.catalog.Entry;
import io.sediment.schemas.log.Totals;
import java.time.Instant;

/** An entry, as REST shows it. */
public record EntryView(
    String id,
    String name,
    String kind,
    long version,
    long segments,
    long layers,
    long rows,
    long sizeBytes,
    Instant createdAt,
    Instant updatedAt) {
  public static EntryView of(Entry entry) {
    Totals totals = entry.totals();
    return new EntryView(
        entry.id().toString(),
        entry.name(),
        Ascii.toLowerCase(entry.kind().name()),
        totals.getVersion(),
        totals.getSegments(),
        totals.getLayers(),
        entry.table() == null ? 0 : entry.table().head().getRows(),
        totals.getSizeBytes(),
        entry.createdAt(),
        entry.updatedAt());
  }
}
