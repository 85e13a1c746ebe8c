package io.sediment.query.dataframe;

import static java.util.Objects.requireNonNullElse;

import io.sediment.dataframes.DatasetSource;
import io.sediment.dataframes.Engine;
import io.sediment.dataframes.Frame;
import io.sediment.dataframes.FrameQuery;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.storage.Storage;
import io.sediment.query.arrow.Table;
import io.sediment.query.catalog.Entry;
import io.sediment.query.dataset.DatasetImage;
import io.sediment.query.dataset.DatasetImages;
import io.sediment.query.dataset.LayerContents;
import io.sediment.query.dataset.LayerSchemas;
import io.sediment.query.dataset.Listing;
import io.sediment.query.dataset.Listings;
import io.sediment.rrd.Ipc;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The frames of a dataset. A null version means the one that the entry has. */
@Singleton
public final class Dataframes {
  private final DatasetImages images;
  private final LayerSchemas schemas;
  private final LayerContents contents;
  private final Listings listings;
  private final Storage storage;
  private final Engine engine =
      new Engine(
          Executors.newCachedThreadPool(Threads.named("dataframe")),
          Math.min(Threads.CORES + 1, 16),
          Ipc.ALLOCATOR.newChildAllocator("dataframes", 0, Long.MAX_VALUE));

  Dataframes(
      DatasetImages images,
      LayerSchemas schemas,
      LayerContents contents,
      Listings listings,
      Storage storage) {
    this.images = images;
    this.schemas = schemas;
    this.contents = contents;
    this.listings = listings;
    this.storage = storage;
  }

  public Frame dataframe(Entry dataset, @Nullable Long version, FrameQuery query) {
    return dataframe(image(dataset, version), query);
  }

  public Frame logged(Entry dataset, @Nullable Long version, String entity) {
    return logged(image(dataset, version), entity, null);
  }

  /** The segment table. */
  public Frame segments(Entry dataset, @Nullable Long version) {
    return segments(image(dataset, version));
  }

  /** Rerun's dataset manifest, with the version of the dataset that each layer came in. */
  public Frame layers(Entry dataset, @Nullable Long version) {
    DatasetImage image = image(dataset, version);
    var columns = new ArrayList<>(listings.table(image, Listing.LAYERS).columns());
    columns.add(2, Listing.LAYER_VERSION);
    return new ListingFrame(listings, image, Listing.LAYERS, new Table<>(columns));
  }

  Frame dataframe(DatasetImage image, FrameQuery query) {
    return engine.dataframe(source(image), query);
  }

  Frame logged(DatasetImage image, String entity, @Nullable List<String> segments) {
    return engine.logged(source(image), entity, segments);
  }

  Frame segments(DatasetImage image) {
    return new ListingFrame(
        listings, image, Listing.SEGMENTS, listings.table(image, Listing.SEGMENTS));
  }

  /** Never a newer one, so that all the frames of one query agree. */
  private DatasetImage image(Entry dataset, @Nullable Long version) {
    return images.at(dataset, requireNonNullElse(version, dataset.version()));
  }

  private DatasetSource source(DatasetImage image) {
    return new StoredDataset(image, schemas.of(image).schema(), contents, storage.store());
  }
}
