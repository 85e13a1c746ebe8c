package io.sediment.query.dataset;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.common.collect.Lists;
import io.sediment.platform.model.EntryId;
import io.sediment.platform.storage.Storage;
import io.sediment.query.arrow.Column;
import io.sediment.query.arrow.Table;
import io.sediment.schemas.pack.Summary;
import io.sediment.schemas.rerun.BatchReply;
import io.sediment.schemas.rerun.NameFilter;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes a dataset's listings in batches, and keeps the batches of those asked for whole. */
@Singleton
public final class Listings {
  private static final int MAX_BATCH_ROWS = 16_384;
  private static final int MAX_BATCH_SUMMARY_BYTES = 16 << 20;

  private record BatchKey(
      EntryId entry, long version, Listing listing, List<String> columns, int number) {}

  private final Storage storage;
  private final LayerSchemas schemas;
  private final LayerContents contents;
  private final Cache<BatchKey, BatchReply> batches =
      Caches.ofHeapPercent(5, BatchReply::getSerializedSize);

  Listings(Storage storage, LayerSchemas schemas, LayerContents contents) {
    this.storage = storage;
    this.schemas = schemas;
    this.contents = contents;
  }

  public Table<ListingRow> table(DatasetImage dataset, Listing listing) {
    var columns = new ArrayList<>(listing.fixedColumns(storage));
    columns.addAll(Listing.summaryColumns(schemas.of(dataset).schema()));
    return new Table<>(columns);
  }

  /** Sends at least one batch. An empty filter lets everything through. */
  public void scan(
      DatasetImage dataset,
      Listing listing,
      List<String> columns,
      NameFilter segments,
      NameFilter layers,
      Consumer<BatchReply> out) {
    Table<ListingRow> table = table(dataset, listing).select(columns);
    boolean whole = segments.getSerializedSize() + layers.getSerializedSize() == 0;
    List<Supplier<List<ListingRow>>> slices =
        slice(rows(candidates(dataset, segments), listing, matcher(layers)), listing, table);
    for (int number = 0; number < slices.size(); number++) {
      var key =
          new BatchKey(dataset.entry(), dataset.version(), listing, List.copyOf(columns), number);
      BatchReply batch = whole ? batches.getIfPresent(key) : null;
      if (batch == null) {
        batch = table.reply(slices.get(number).get());
        if (whole) {
          batches.put(key, batch);
        }
      }
      out.accept(batch);
    }
  }

  /** The rows of these segments, in one or more batches that are each read when asked for. */
  public List<Supplier<List<ListingRow>>> batches(
      Collection<Segment> segments, Listing listing, Table<ListingRow> table) {
    return slice(rows(segments.stream(), listing, layer -> true), listing, table);
  }

  private List<Supplier<List<ListingRow>>> slice(
      List<Segment> rows, Listing listing, Table<ListingRow> table) {
    List<String> fixed = Lists.transform(listing.fixedColumns(storage), Column::name);
    boolean summarized =
        table.columns().stream().anyMatch(column -> !fixed.contains(column.name()));
    return Lists.transform(
        Slices.of(rows, MAX_BATCH_ROWS, MAX_BATCH_SUMMARY_BYTES, Listings::summaryBytes),
        slice -> () -> describe(slice, summarized));
  }

  private static Stream<Segment> candidates(DatasetImage dataset, NameFilter segments) {
    Predicate<String> wanted = matcher(segments);
    Collection<Segment> listed =
        segments.hasKeep()
            ? dataset.segments(segments.getKeep().getValuesList())
            : dataset.segments();
    return listed.stream().filter(segment -> wanted.test(segment.id()));
  }

  private static List<Segment> rows(
      Stream<Segment> wanted, Listing listing, Predicate<String> wantsLayer) {
    return switch (listing) {
      case SEGMENTS -> wanted.toList();
      case LAYERS ->
          wanted
              .flatMap(segment -> segment.layers().stream())
              .filter(stored -> wantsLayer.test(stored.layer().getName()))
              .map(stored -> new Segment(stored.layer().getSegment(), List.of(stored)))
              .toList();
    };
  }

  private List<ListingRow> describe(List<Segment> segments, boolean summarized) {
    List<ListingRow> rows = segments.stream().map(ListingRow::new).toList();
    if (summarized) {
      Map<Long, Summary> summaries =
          contents.summaries(
              segments.stream().flatMap(segment -> segment.layers().stream()).toList());
      for (ListingRow row : rows) {
        row.segment().layers().forEach(layer -> row.add(requireNonNull(summaries.get(layer.id()))));
      }
    }
    return rows;
  }

  private static Predicate<String> matcher(NameFilter filter) {
    return filter.hasKeep()
        ? new HashSet<>(filter.getKeep().getValuesList())::contains
        : Predicate.not(new HashSet<>(filter.getSkip().getValuesList())::contains);
  }

  private static long summaryBytes(Segment segment) {
    long bytes = 0;
    for (StoredLayer stored : segment.layers()) {
      bytes += stored.layer().getPacked().getSummary().getLength();
    }
    return bytes;
  }
}
