package io.sediment.query.chunk;

import com.google.common.collect.Lists;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.sediment.datasets.ChunkSketch;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.storage.Storage;
import io.sediment.query.arrow.Table;
import io.sediment.query.dataset.DatasetImage;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.query.dataset.LayerContents;
import io.sediment.query.dataset.LayerSchemas;
import io.sediment.query.dataset.Segment;
import io.sediment.query.dataset.SharedChunks;
import io.sediment.query.dataset.Slices;
import io.sediment.query.dataset.StoredLayer;
import io.sediment.rrd.Manifests;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Coverage;
import io.sediment.schemas.rerun.BatchReply;
import io.sediment.schemas.rerun.StoreId;
import io.sediment.schemas.rerun.StoreKind;
import io.sediment.schemas.rerun.StoreManifest;
import io.sediment.schemas.rerun.Text;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Answers which chunks a query needs, and what a segment holds. */
@Singleton
public final class ChunkFinder {
  private static final int SLICE_LAYERS = 2048;
  private static final int SLICE_INDEX_BYTES = 16 << 20;
  private static final int BATCH_ROWS = 16_384;

  /** The client has no second way to a chunk, so a URL must outlast the longest query. */
  private static final Duration URL_VALIDITY = Duration.ofHours(24);

  private final LayerSchemas schemas;
  private final LayerContents contents;
  private final Storage storage;

  ChunkFinder(LayerSchemas schemas, LayerContents contents, Storage storage) {
    this.schemas = schemas;
    this.contents = contents;
    this.storage = storage;
  }

  /** Sends at least one batch. */
  public void find(
      DatasetImage dataset,
      ChunkQuery query,
      Optional<String> startColumn,
      boolean wantsUrls,
      Consumer<BatchReply> out) {
    if (query.timeline() != null && !schemas.of(dataset).timelines().contains(query.timeline())) {
      throw CatalogException.invalid(
          "The dataset has no timeline '%s'. It has %s.",
          query.timeline(), new TreeSet<>(schemas.of(dataset).timelines()));
    }
    Collection<Segment> segments =
        query.segments() == null ? dataset.segments() : dataset.segments(query.segments());
    List<StoredLayer> layers =
        segments.stream().flatMap(segment -> segment.layers().stream()).toList();
    boolean withUrls = wantsUrls && storage.offersDirectUrls();
    Table<FoundChunk> table = FoundChunk.table(startColumn, withUrls);
    Predicate<Tuid> isRepeat = segments.size() > 1 ? repeatDetector(layers) : id -> false;

    SharedChunks shared = dataset.sharedChunks();

    var rows = new ArrayList<FoundChunk>();
    for (List<StoredLayer> slice :
        Slices.of(
            layers,
            SLICE_LAYERS,
            SLICE_INDEX_BYTES,
            layer -> layer.layer().getPacked().getChunks().getLength())) {
      for (IndexedLayer layer : contents.indexes(slice)) {
        if (rows.size() >= BATCH_ROWS) {
          send(table, rows, out);
        }
        IntPredicate renames =
            chunk ->
                shared.isBorrowed(layer.stored(), ChunkSketch.mark(layer.chunks(), chunk))
                    || isRepeat.test(layer.chunkId(chunk));
        select(layer, query, renames, withUrls, rows);
      }
    }
    send(table, rows, out);
  }

  private static void send(
      Table<FoundChunk> table, List<FoundChunk> rows, Consumer<BatchReply> out) {
    Slices.of(rows, 2 * BATCH_ROWS, 0, row -> 0).forEach(batch -> out.accept(table.reply(batch)));
    rows.clear();
  }

  /** The chunks of all the segment's layers as one store, which is how the Viewer opens it. */
  public StoreManifest manifest(Segment segment, StoreKind kind) {
    List<IndexedLayer> layers = contents.indexes(segment.layers());
    LayerSchemas.Merged schema = schemas.of(segment);
    byte[] chunks =
        Manifests.write(
            schema.schema(),
            Lists.transform(layers, IndexedLayer::chunks),
            (layer, chunk) -> new ChunkRef(layers.get(layer), chunk, false).key().toBytes());
    StoreId store =
        StoreId.newBuilder()
            .setKind(kind)
            .setRecording(segment.id())
            .setApplication(Text.newBuilder().setValue("none"))
            .build();
    return Manifests.message(store, schema.wire().getIpc(), chunks);
  }

  private void select(
      IndexedLayer layer,
      ChunkQuery query,
      IntPredicate renames,
      boolean withUrls,
      List<FoundChunk> rows) {
    Set<String> entities = query.entities();
    BitSet selected =
        query
            .filterOf()
            .apply(layer.layer().getSegment())
            .select(layer.chunks(), path -> entities == null || entities.contains(path));
    if (selected.isEmpty()) {
      return;
    }
    Coverage times = coverageOf(layer.chunks(), query.timeline());
    String url =
        withUrls ? storage.store().directUrl(layer.url(), URL_VALIDITY).orElse(null) : null;
    int row = 0;
    for (int chunk = selected.nextSetBit(0); chunk >= 0; chunk = selected.nextSetBit(chunk + 1)) {
      while (row < times.getChunksCount() && times.getChunks(row) < chunk) {
        row++;
      }
      Long start =
          row < times.getChunksCount() && times.getChunks(row) == chunk
              ? times.getStarts(row)
              : null;
      var ref = new ChunkRef(layer, chunk, renames.test(chunk));
      rows.add(new FoundChunk(ref, start, ref.renamed() ? null : url));
    }
  }

  private static Coverage coverageOf(ChunkIndex index, @Nullable String timeline) {
    for (Coverage coverage : index.getCoveragesList()) {
      if (!coverage.hasComponent() && coverage.getTimeline().equals(timeline)) {
        return coverage;
      }
    }
    return Coverage.getDefaultInstance();
  }

  /**
   * Catches the few shared chunks that the layers' sketches miss. A false alarm only gives a chunk
   * an id of its own that it did not need.
   */
  private static Predicate<Tuid> repeatDetector(List<StoredLayer> layers) {
    long chunks = layers.stream().mapToLong(layer -> layer.layer().getChunkCount()).sum();
    BloomFilter<byte[]> seen =
        BloomFilter.create(Funnels.byteArrayFunnel(), Math.min(chunks + 1000, 20_000_000), 1e-4);
    return id -> !seen.put(id.toBytes());
  }
}
