package io.sediment.query.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntryId;
import io.sediment.query.catalog.Entry;
import io.sediment.schemas.log.ErrorCode;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the newest image of the datasets in use, and moves each forward by what has changed. */
@Singleton
public final class DatasetImages {
  private static final int BYTES_PER_LAYER = 1000;

  private record Version(EntryId entry, long number) {}

  private final Database database;
  private final Cache<EntryId, DatasetImage> images =
      Caches.ofHeapPercent(20, DatasetImages::bytes);
  private final Cache<Version, DatasetImage> pastImages =
      Caches.ofHeapPercent(5, DatasetImages::bytes);

  DatasetImages(Database database) {
    this.database = database;
  }

  /** The entry's version or, if another call has seen one already, a newer one. */
  public DatasetImage of(Entry entry) {
    DatasetImage cached = images.getIfPresent(entry.requireDataset().id());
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

  /** Any version up to the newest, or with null the newest. */
  public DatasetImage at(Entry entry, @Nullable Long version) {
    DatasetImage newest = of(entry);
    if (version == null || version == newest.version()) {
      return newest;
    }
    if (version < 0 || version > newest.version()) {
      throw CatalogException.of(
          ErrorCode.NOT_FOUND,
          "'%s' has no version %d. Its versions are 0 to %d.",
          entry.name(),
          version,
          newest.version());
    }
    return pastImages.get(
        new Version(entry.id(), version),
        past -> advance(DatasetImage.empty(past.entry()), past.number()));
  }

  private static long bytes(DatasetImage image) {
    return (image.layerCount() + 1L) * BYTES_PER_LAYER;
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
