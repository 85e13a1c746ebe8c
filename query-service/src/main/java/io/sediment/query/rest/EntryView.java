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
    long sizeBytes,
    Instant createdAt,
    Instant updatedAt) {
  static EntryView of(Entry entry) {
    Totals totals = entry.totals();
    return new EntryView(
        entry.id().toString(),
        entry.name(),
        Ascii.toLowerCase(entry.kind().name()),
        totals.getVersion(),
        totals.getSegments(),
        totals.getLayers(),
        totals.getSizeBytes(),
        entry.createdAt(),
        entry.updatedAt());
  }
}
