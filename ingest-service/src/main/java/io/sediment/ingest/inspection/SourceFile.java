package io.sediment.ingest.inspection;

import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Limits;
import io.sediment.platform.model.Sources;
import io.sediment.platform.storage.Storage;
import io.sediment.rrd.Recording;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Source;
import io.sediment.schemas.log.SourceForm;
import io.sediment.schemas.log.StoreName;
import io.sediment.schemas.rerun.StoreId;
import io.sediment.schemas.rerun.StoreKind;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StoredObject;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file of a source, and what the store said of it if a listing found it. */
record SourceFile(Source source, ObjectUrl url, @Nullable StoredObject listed) {
  /** Expands folders and prefixes, each in the order of its files' URLs. */
  static List<SourceFile> expand(Storage storage, List<Source> sources) {
    Limits.checkLayerCount(sources.size());
    var found = new AtomicLong();
    boolean remote = sources.stream().anyMatch(source -> source.getUrl().startsWith("s3:"));
    List<List<SourceFile>> expanded =
        Threads.map(
            sources,
            remote ? Threads.REMOTE_PARALLELISM : 1,
            source -> {
              List<SourceFile> files = expand(storage, source);
              Limits.checkLayerCount(found.addAndGet(files.size()));
              return files;
            });
    // Someone who names a folder and also a file in it means that file once.
    var detected = new HashSet<ObjectUrl>();
    return expanded.stream()
        .flatMap(List::stream)
        .filter(file -> file.source().getForm() != SourceForm.DETECT || detected.add(file.url()))
        .toList();
  }

  private static List<SourceFile> expand(Storage storage, Source source) {
    ObjectUrl url = ObjectUrl.parse(source.getUrl());
    storage.checkReadable(url);
    if (source.getForm() == SourceForm.FILE) {
      return List.of(new SourceFile(source, url, null));
    }
    Optional<StoredObject> object = storage.store().stat(url);
    if (object.isPresent() && source.getForm() == SourceForm.PREFIX) {
      throw CatalogException.invalid("%s: expected prefix / directory but got an object.", url);
    }
    if (object.isPresent()) {
      return List.of(new SourceFile(source, url, object.get()));
    }

    List<SourceFile> files;
    try (Stream<StoredObject> listing = storage.store().list(url)) {
      files =
          listing
              .filter(Sources::isRecording)
              .limit(Limits.LAYERS_PER_REQUEST + 1)
              .sorted(Comparator.comparing(file -> file.url().path()))
              .map(file -> new SourceFile(source, file.url(), file))
              .toList();
    }
    if (files.isEmpty() && source.getForm() == SourceForm.PREFIX) {
      throw CatalogException.invalid("There were no rrd files found in %s.", url);
    }
    if (files.isEmpty()) {
      throw CatalogException.of(
          ErrorCode.NOT_FOUND, "%s was not found as a file, and has no .rrd files below it.", url);
    }
    return files;
  }

  StoredObject find(Storage storage) {
    // A link in a listed folder may lead out of it.
    storage.checkReadable(url);
    return Optional.ofNullable(listed)
        .or(() -> storage.store().stat(url))
        .orElseThrow(
            () -> CatalogException.of(ErrorCode.NOT_FOUND, "The file %s was not found.", url));
  }

  /** Picks the recordings that the source means, out of those in the file. */
  List<Recording> choose(List<Recording> inFile, EntryKind dataset) {
    boolean blueprint = dataset == EntryKind.BLUEPRINTS;
    StoreName named = source.getStore();
    List<Recording> matches =
        inFile.stream()
            .filter(recording -> isBlueprint(recording.store()) == blueprint)
            .filter(recording -> named == null || named.equals(nameOf(recording.store())))
            .toList();
    if (matches.isEmpty()) {
      throw CatalogException.invalid(
          "%s holds no %s%s.",
          url,
          blueprint ? "blueprint" : "recording",
          named == null
              ? ""
              : " '%s' of application '%s'"
                  .formatted(named.getRecording(), named.getApplication()));
    }
    return source.getForm() == SourceForm.DETECT ? matches : matches.subList(0, 1);
  }

  private static StoreName nameOf(StoreId store) {
    return new StoreName(
        isBlueprint(store), store.getApplication().getValue(), store.getRecording());
  }

  private static boolean isBlueprint(StoreId store) {
    return store.getKind() == StoreKind.STORE_KIND_BLUEPRINT;
  }
}
