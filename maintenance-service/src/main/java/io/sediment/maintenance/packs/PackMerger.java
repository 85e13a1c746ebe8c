package io.sediment.maintenance.packs;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.quarkus.scheduler.Scheduled;
import io.sediment.datasets.Pack;
import io.sediment.maintenance.packs.MergePlan.SmallPack;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.model.Principals;
import io.sediment.platform.model.RequestId;
import io.sediment.platform.storage.Storage;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.PackPlacement;
import io.sediment.schemas.log.PacksMerged;
import io.sediment.schemas.log.RecordFact;
import io.sediment.storage.ObjectReader;
import io.sediment.storage.StorageException;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jboss.logging.Logger;

/**
 * Copies small packs into larger ones, so that a cold query takes a few reads. The old packs stay,
 * and readers check what they read, so a merge that is repeated or lost does no harm.
 */
@Singleton
final class PackMerger {
  private static final Logger LOG = Logger.getLogger(PackMerger.class);
  private static final int PACKS_PER_ROUND = 20_000;

  private final Database database;
  private final Storage storage;
  private final Publisher publisher;

  /** Packs whose merge may not have reached the projection yet, or that could not be read. */
  private final Cache<String, Boolean> resting =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(5)).build();

  private boolean failing;

  PackMerger(DataSource connections, Storage storage, Publisher publisher) {
    this.database = new Database(connections);
    this.storage = storage;
    this.publisher = publisher;
  }

  @Scheduled(
      every = "${sediment.packs.merge-interval:5s}",
      delayed = "${sediment.packs.merge-interval:5s}",
      concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  synchronized void run() {
    try {
      mergeSmallPacks();
      failing = false;
    } catch (CatalogException | StorageException outage) {
      if (!failing) {
        LOG.warnf("Merging packs will be tried again: %s", outage.getMessage());
      }
      failing = true;
    }
  }

  private void mergeSmallPacks() {
    List<SmallPack> small =
        database.list(
            "SELECT key, size_bytes FROM packs WHERE stored_in = key AND size_bytes < ?"
                + " ORDER BY key LIMIT ?",
            row -> new SmallPack(row.getString(1), row.getLong(2)),
            MergePlan.LARGE_BYTES,
            PACKS_PER_ROUND);
    MergePlan.of(small.stream().filter(pack -> resting.getIfPresent(pack.key()) == null).toList())
        .forEach(this::merge);
  }

  private void merge(List<SmallPack> sources) {
    List<Optional<ByteString>> contents =
        Threads.map(sources, Math.max(1, storage.parallelism() / 2), this::read);
    var placements = new ArrayList<PackPlacement>();
    ByteString merged = ByteString.EMPTY;
    for (int i = 0; i < sources.size(); i++) {
      if (contents.get(i).isPresent()) {
        placements.add(new PackPlacement(sources.get(i).key(), (long) merged.size()));
        merged = merged.concat(contents.get(i).get());
      }
    }
    if (placements.size() > 1) {
      String key = Pack.newKey();
      storage.write(key, merged);
      var fact = new RecordFact(new PacksMerged(key, (long) merged.size(), placements));
      Threads.await(
          publisher.send(new Command(RequestId.random().origin(Principals.MAINTENANCE), fact)));
    }
    sources.forEach(pack -> resting.put(pack.key(), true));
  }

  /** A pack that is missing or cut short must not hold back the others. */
  private Optional<ByteString> read(SmallPack pack) {
    var bytes = ByteBuffer.allocate((int) pack.sizeBytes());
    try (ObjectReader reader =
        storage.store().open(storage.own(pack.key()), pack.sizeBytes(), null)) {
      reader.read(0, bytes);
    } catch (StorageException e) {
      if (e.kind() == StorageException.Kind.UNAVAILABLE) {
        throw e;
      }
      LOG.errorf("A pack could not be merged: %s", e.getMessage());
      return Optional.empty();
    }
    return Optional.of(UnsafeByteOperations.unsafeWrap(bytes.array()));
  }
}
