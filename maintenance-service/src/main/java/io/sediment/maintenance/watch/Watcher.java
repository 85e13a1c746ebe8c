package io.sediment.maintenance.watch;

import io.quarkus.scheduler.Scheduled;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.model.Principals;
import io.sediment.platform.model.Sources;
import io.sediment.platform.model.Watches;
import io.sediment.platform.storage.Storage;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.WatchStarted;
import io.sediment.storage.StorageException;
import io.sediment.storage.StoredObject;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jboss.logging.Logger;

/** Runs the watches that the log names. It keeps nothing that a restart could lose. */
@Singleton
final class Watcher {
  private static final Logger LOG = Logger.getLogger(Watcher.class);

  private final Database database;
  private final Storage storage;
  private final Publisher publisher;
  private final WatchConfig config;
  private final Map<WatchStarted, WatchedFolder> folders = new HashMap<>();
  private final Map<String, String> troubles = new HashMap<>();

  Watcher(DataSource connections, Storage storage, Publisher publisher, WatchConfig config) {
    this.database = new Database(connections);
    this.storage = storage;
    this.publisher = publisher;
    this.config = config;
  }

  @Scheduled(
      every = "${sediment.watch.interval:2s}",
      delayed = "${sediment.watch.interval:2s}",
      concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
  synchronized void look() {
    List<WatchStarted> watches =
        database.list(
            "SELECT definition FROM watches JOIN entries ON entries.id = entry"
                + " WHERE deleted_sequence IS NULL",
            Database.stored(WatchStarted.class));
    folders.keySet().retainAll(watches);
    for (WatchStarted watch : watches) {
      try {
        look(watch, folders.computeIfAbsent(watch, this::resume));
        troubles.remove(watch.getWatch());
      } catch (CatalogException | StorageException e) {
        String trouble = String.valueOf(e.getMessage());
        if (!trouble.equals(troubles.put(watch.getWatch(), trouble))) {
          LOG.warnf("The watch on %s will be tried again: %s", watch.getUrl(), trouble);
        }
      }
    }
  }

  private WatchedFolder resume(WatchStarted watch) {
    String prefix = Watches.requestPrefix(watch.getWatch());
    List<String> decided =
        database.list("SELECT id FROM requests WHERE id ^@ ?", row -> row.getString(1), prefix);
    return new WatchedFolder(watch, storage, config.quietPeriod(), decided);
  }

  private void look(WatchStarted watch, WatchedFolder folder) {
    List<StoredObject> complete = folder.newlyComplete(Instant.now());
    // One request for each file, so that a bad file fails alone.
    List<CompletableFuture<Void>> sent =
        complete.stream().map(file -> publisher.send(inspection(watch, file))).toList();
    sent.forEach(Threads::await);
    complete.forEach(folder::markRequested);
  }

  private Inspection inspection(WatchStarted watch, StoredObject file) {
    // A file that changed after this watch took it has left a layer that can no longer be read.
    boolean takenBefore =
        database
            .first(
                "SELECT 1 FROM requests WHERE id ^@ ? AND registered > 0 LIMIT 1",
                row -> true,
                Watches.requestPrefix(watch.getWatch(), file.url()))
            .isPresent();
    return new Inspection(
        Watches.request(watch.getWatch(), file).origin(Principals.MAINTENANCE),
        new Target(watch.getEntry(), null),
        EntryKind.DATASET,
        Sources.detect(List.of(file.url().toString()), watch.getLayer(), null),
        takenBefore ? OnDuplicate.replace : watch.getOnDuplicate(),
        false,
        false);
  }
}
