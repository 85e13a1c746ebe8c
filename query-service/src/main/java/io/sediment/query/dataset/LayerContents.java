package io.sediment.query.dataset;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.sediment.datasets.RegisteredFile;
import io.sediment.platform.database.Database;
import io.sediment.platform.storage.Storage;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.PackEntry;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Summary;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the packs know of layers: summaries for the tables, and chunk indexes for queries. */
@Singleton
public final class LayerContents {
  /** Parsed, a message is about so many times its stored size. */
  private static final int PARSED_GROWTH = 6;

  private final Database database;
  private final Storage storage;
  private final PackReader packs;
  private final Cache<Long, Summary> summaries =
      Caches.ofHeapPercent(5, summary -> PARSED_GROWTH * (summary.getSerializedSize() + 20L));
  private final Cache<Long, IndexedLayer> indexes =
      Caches.ofHeapPercent(
          20,
          indexed -> PARSED_GROWTH * (indexed.layer().getPacked().getChunks().getLength() + 200L));

  LayerContents(Database database, Storage storage, PackReader packs) {
    this.database = database;
    this.storage = storage;
    this.packs = packs;
  }

  /** By layer id. */
  Map<Long, Summary> summaries(List<StoredLayer> layers) {
    return summaries.getAll(
        Lists.transform(layers, StoredLayer::id),
        missing -> packs.read(among(layers, missing), PackEntry::getSummary, Summary.parser()));
  }

  public List<IndexedLayer> indexes(List<StoredLayer> layers) {
    Map<Long, IndexedLayer> found =
        indexes.getAll(
            Lists.transform(layers, StoredLayer::id), missing -> index(among(layers, missing)));
    return layers.stream().map(layer -> requireNonNull(found.get(layer.id()))).toList();
  }

  /** Finds layers of any version by their ids, and leaves out the ids of none. */
  public Map<Long, IndexedLayer> find(Collection<Long> ids) {
    return indexes.getAll(
        ids,
        missing ->
            index(
                database.list(
                    "SELECT " + StoredLayer.COLUMNS + " FROM layers WHERE id = ANY (?)",
                    StoredLayer::read,
                    (Object) Longs.toArray(missing))));
  }

  private Map<Long, IndexedLayer> index(List<StoredLayer> layers) {
    Map<Long, ChunkIndex> chunks = packs.read(layers, PackEntry::getChunks, ChunkIndex.parser());
    var indexed = new HashMap<Long, IndexedLayer>();
    for (StoredLayer layer : layers) {
      FileReference stored = layer.layer().getFile();
      var file = new RegisteredFile(storage.url(stored), stored.getSizeBytes(), stored.getStamp());
      indexed.put(
          layer.id(), new IndexedLayer(layer, requireNonNull(chunks.get(layer.id())), file));
    }
    return indexed;
  }

  private static List<StoredLayer> among(List<StoredLayer> layers, Set<? extends Long> ids) {
    return layers.stream().filter(layer -> ids.contains(layer.id())).toList();
  }
}
