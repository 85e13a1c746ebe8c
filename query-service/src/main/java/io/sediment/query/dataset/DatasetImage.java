package io.sediment.query.dataset;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.sediment.platform.model.EntryId;
import io.sediment.schemas.log.SchemaId;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** One version of a dataset. It never changes; the next one is made from it and the difference. */
public final class DatasetImage {
  private final EntryId entry;
  private final long version;
  private final NavigableMap<String, Segment> segments;
  private final Multiset<SchemaId> schemaUses;
  private final Supplier<SharedChunks> shared =
      Suppliers.memoize(() -> SharedChunks.among(segments()));

  private DatasetImage(
      EntryId entry,
      long version,
      NavigableMap<String, Segment> segments,
      Multiset<SchemaId> schemaUses) {
    this.entry = entry;
    this.version = version;
    this.segments = segments;
    this.schemaUses = schemaUses;
  }

  static DatasetImage empty(EntryId entry) {
    return new DatasetImage(entry, 0, new TreeMap<>(), HashMultiset.create());
  }

  /** The added layers must be in the order of their ids. */
  DatasetImage advance(long to, List<StoredLayer> removed, List<StoredLayer> added) {
    var next = new TreeMap<>(segments);
    Multiset<SchemaId> uses = HashMultiset.create(schemaUses);
    for (StoredLayer gone : removed) {
      next.computeIfPresent(gone.layer().getSegment(), (id, segment) -> segment.without(gone));
      uses.remove(gone.layer().getSchemaId());
    }
    for (StoredLayer fresh : added) {
      String id = fresh.layer().getSegment();
      next.merge(id, new Segment(id, List.of(fresh)), Segment::plus);
      uses.add(fresh.layer().getSchemaId());
    }
    return new DatasetImage(entry, to, next, uses);
  }

  public EntryId entry() {
    return entry;
  }

  public long version() {
    return version;
  }

  /** In the order of their ids. */
  public Collection<Segment> segments() {
    return segments.values();
  }

  public NavigableSet<String> segmentIds() {
    return Collections.unmodifiableNavigableSet(segments.navigableKeySet());
  }

  public Collection<Segment> segmentsFrom(String id) {
    return segments.tailMap(id, true).values();
  }

  /** Those of the listed segments that exist, each once, in the order of their ids. */
  public List<Segment> segments(Collection<String> ids) {
    return new TreeSet<>(ids).stream().map(segments::get).filter(Objects::nonNull).toList();
  }

  public Optional<Segment> segment(String id) {
    return Optional.ofNullable(segments.get(id));
  }

  public Set<SchemaId> schemas() {
    return schemaUses.elementSet();
  }

  public SharedChunks sharedChunks() {
    return shared.get();
  }

  int layerCount() {
    return schemaUses.size();
  }
}
