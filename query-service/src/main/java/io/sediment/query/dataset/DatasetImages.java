package io.sediment.query.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import io.sediment.platform.database.Database;
import io.sediment.platform.model.EntryId;
import io.sediment.query.catalog.Entry;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;

/** Keeps the newest image of the datasets in use, and moves each forward by what has changed. */
@Singleton
public final class DatasetImages {
  private static final int BYTES_PER_LAYER = 1000;

  private final Database database;
  private final Cache<EntryId, DatasetImage> images =
      Caches.ofHeapPercent(20, image -> (image.layerCount() + 1L) * BYTES_PER_LAYER);

  DatasetImages(Database database) {
    this.database = database;
  }

  /** The entry's version or, if another call has seen one already, a newer one. */
  public DatasetImage of(Entry entry) {
    DatasetImage cached = images.getIfPresent(entry.id());
    if (cached != null && cached.version() >= entry.version()) {
      return cached;
    }
    return requireNonNull(
        images
            .asMap()
            .compute(
                entry.id(),
                (id, known) ->
                    advance(requireNonNullElse(known, DatasetImage.empty(id)), entry.version())));
  }

  private DatasetImage advance(DatasetImage image, long to) {
    long from = image.version();
    if (from >= to) {
      return image;
    }
    String select = "SELECT " + StoredLayer.COLUMNS + " FROM layers WHERE entry = ? AND ";
    String entry = image.entry().toString();
    List<StoredLayer> removed =
        from == 0
            ? List.of()
            : database.list(
                select + "removed_version > ? AND removed_version <= ? AND added_version <= ?",
                StoredLayer::read,
                entry,
                from,
                to,
                from);
    List<StoredLayer> added =
        database.list(
            select
                + "added_version > ? AND added_version <= ? AND (removed_version <= ?) IS NOT TRUE",
            StoredLayer::read,
            entry,
            from,
            to,
            to);
    added.sort(Comparator.comparingLong(StoredLayer::id));
    return image.advance(to, removed, added);
  }
}
