package io.sediment.query.dataset;

import io.quarkus.runtime.StartupEvent;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.catalog.Entries;
import io.sediment.schemas.rerun.NameFilter;
import io.sediment.schemas.rerun.Texts;
import io.sediment.storage.StorageException;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import org.jboss.logging.Logger;

/**
 * Lists a little of the dataset that changed last while the rest of the server starts. It is the
 * likeliest to be asked for, and listing it loads the code of Arrow and of the object store for
 * every other.
 */
@Singleton
final class WarmUp {
  private static final Logger LOG = Logger.getLogger(WarmUp.class);

  private static final int SEGMENTS = 100;

  private final Entries entries;
  private final DatasetImages images;
  private final Listings listings;

  WarmUp(Entries entries, DatasetImages images, Listings listings) {
    this.entries = entries;
    this.images = images;
    this.listings = listings;
  }

  void start(@Observes StartupEvent start) {
    Threads.start("warm-up", this::run);
  }

  private void run() {
    try {
      entries.lastChanged().map(images::of).ifPresent(this::listSome);
    } catch (CatalogException | StorageException e) {
      LOG.debug("The first call will report this, if it lasts", e);
    }
  }

  private void listSome(DatasetImage dataset) {
    Texts.Builder some = Texts.newBuilder();
    dataset.segments().stream().limit(SEGMENTS).map(Segment::id).forEach(some::addValues);
    listings.scan(
        dataset,
        Listing.SEGMENTS,
        List.of(),
        NameFilter.newBuilder().setKeep(some).build(),
        NameFilter.getDefaultInstance(),
        batch -> {});
  }
}
