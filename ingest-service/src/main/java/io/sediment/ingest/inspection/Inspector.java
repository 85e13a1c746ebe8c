package io.sediment.ingest.inspection;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.sediment.datasets.StoredBytes;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Limits;
import io.sediment.platform.storage.Storage;
import io.sediment.rrd.Recording;
import io.sediment.rrd.RrdException;
import io.sediment.rrd.RrdFile;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.RegisterLayers;
import io.sediment.schemas.log.Source;
import io.sediment.schemas.log.SourceFailure;
import io.sediment.storage.StorageException;
import io.sediment.storage.StoredObject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the files of a request, and makes the command that registers them or records a refusal. */
@Singleton
public final class Inspector {
  private static final Duration CALLERS_PATIENCE = Duration.ofSeconds(10);
  private static final int LISTED_FILES = 5;

  private record FileResult(List<Layer.Builder> layers, @Nullable CatalogException failure) {}

  private final Storage storage;
  private final PackWriter packs;

  Inspector(Storage storage, PackWriter packs) {
    this.storage = storage;
    this.packs = packs;
  }

  public Command inspect(Inspection inspection) {
    var outages =
        RetryPolicy.<RegisterLayers>builder()
            .handleIf(Inspector::isOutage)
            .withBackoff(Duration.ofMillis(200), Duration.ofSeconds(5))
            .withMaxRetries(-1);
    if (inspection.getAwaited()) {
      outages.withMaxDuration(CALLERS_PATIENCE);
    }
    Object action;
    try {
      action = Failsafe.with(outages.build()).get(() -> read(inspection));
    } catch (RuntimeException | OutOfMemoryError e) {
      Failure failure = CatalogException.from(e).failure();
      List<Source> sources = inspection.getSources();
      action =
          new Refuse(
              RegisterLayers.class.getSimpleName(),
              failure,
              sources.size() == 1
                  ? List.of(new SourceFailure(sources.get(0).getUrl(), "", "", failure))
                  : List.of());
    }
    return new Command(inspection.getOrigin(), action);
  }

  private RegisterLayers read(Inspection inspection) {
    if (inspection.getSources().isEmpty()) {
      throw CatalogException.invalid("There are no data sources to register.");
    }
    List<SourceFile> files = SourceFile.expand(storage, inspection.getSources());
    boolean remote = files.stream().anyMatch(file -> file.url().isRemote());
    var findings = new Findings(packs);
    List<FileResult> results =
        Threads.map(
            files,
            remote ? Threads.REMOTE_PARALLELISM : Threads.CORES,
            file -> read(inspection, file, findings));
    refuseIfAny(results.stream().map(FileResult::failure).filter(Objects::nonNull).toList());
    Limits.checkLayerCount(results.stream().mapToLong(result -> result.layers().size()).sum());
    return findings.command(
        inspection, results.stream().flatMap(result -> result.layers().stream()));
  }

  private FileResult read(Inspection inspection, SourceFile file, Findings findings) {
    try {
      StoredObject object = file.find(storage);
      List<Recording> recordings;
      try (var bytes = new StoredBytes(storage.store(), object)) {
        recordings = RrdFile.read(bytes, inspection.getSalvage());
      }
      FileReference reference = storage.reference(object);
      return new FileResult(
          file.choose(recordings, inspection.getKind()).stream()
              .map(recording -> findings.add(file, reference, recording))
              .toList(),
          null);
    } catch (RrdException e) {
      return new FileResult(
          List.of(), CatalogException.invalid("%s %s", file.url(), e.getMessage()));
    } catch (CatalogException | StorageException e) {
      if (isOutage(e)) {
        throw e;
      }
      return new FileResult(List.of(), CatalogException.from(e));
    }
  }

  /** Names several bad files at once, to spare the user a round for each. */
  private static void refuseIfAny(List<CatalogException> failures) {
    if (failures.size() == 1) {
      throw failures.get(0);
    }
    if (!failures.isEmpty()) {
      throw CatalogException.of(
          failures.get(0).code(),
          "Nothing was registered, because %,d files cannot be read. %s",
          failures.size(),
          failures.stream()
              .limit(LISTED_FILES)
              .map(Throwable::getMessage)
              .collect(Collectors.joining(" ")));
    }
  }

  private static boolean isOutage(Throwable failure) {
    return failure instanceof StorageException storage
        && storage.kind() == StorageException.Kind.UNAVAILABLE;
  }
}
