package io.sediment.maintenance.watch;

import io.sediment.datasets.StoredBytes;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Sources;
import io.sediment.platform.model.Watches;
import io.sediment.platform.storage.Storage;
import io.sediment.rrd.RrdException;
import io.sediment.rrd.RrdFile;
import io.sediment.schemas.log.WatchStarted;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StorageException;
import io.sediment.storage.StoredObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Tells when a new file in one folder or prefix is complete. */
final class WatchedFolder {
  private final WatchStarted watch;
  private final Storage storage;
  private final Duration quietPeriod;
  private final Set<String> requested;

  /** By our own clock, since a copy may keep an old modification time while it is written. */
  private Map<StoredObject, Instant> unchangedSince = Map.of();

  WatchedFolder(WatchStarted watch, Storage storage, Duration quietPeriod, List<String> decided) {
    this.watch = watch;
    this.storage = storage;
    this.quietPeriod = quietPeriod;
    this.requested = new HashSet<>(decided);
  }

  List<StoredObject> newlyComplete(Instant now) {
    ObjectUrl folder = ObjectUrl.parse(watch.getUrl());
    storage.checkReadable(folder);
    var waiting = new HashMap<StoredObject, Instant>();
    try (Stream<StoredObject> files = storage.store().list(folder)) {
      files
          .filter(file -> Sources.isRecording(file) && !requested.contains(requestFor(file)))
          .forEach(file -> waiting.put(file, unchangedSince.getOrDefault(file, now)));
    }
    unchangedSince = waiting;
    return waiting.entrySet().stream()
        .filter(file -> isComplete(file.getKey(), Duration.between(file.getValue(), now)))
        .map(Map.Entry::getKey)
        .sorted(Comparator.comparing(StoredObject::modifiedAt))
        .toList();
  }

  void markRequested(StoredObject file) {
    requested.add(requestFor(file));
  }

  private String requestFor(StoredObject file) {
    return Watches.request(watch.getWatch(), file).value();
  }

  private boolean isComplete(StoredObject file, Duration unchangedFor) {
    // An object appears whole. A file must hold still even with a footer: a copy that ends by
    // setting the modification time would make it count as changed since registration.
    return file.url().isRemote()
        || unchangedFor.compareTo(quietPeriod) >= 0
        || (!unchangedFor.isZero() && hasFooter(file));
  }

  private boolean hasFooter(StoredObject file) {
    try {
      storage.checkReadable(file.url());
      try (var bytes = new StoredBytes(storage.store(), file)) {
        return RrdFile.hasFooter(bytes);
      }
    } catch (RrdException | StorageException | CatalogException notYet) {
      // If it stays this way, inspecting it after the quiet period reports why.
      return false;
    }
  }
}
