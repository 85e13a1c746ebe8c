package io.sediment.query.watch;

import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.RequestId;
import io.sediment.platform.model.Watches;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.StartWatch;
import io.sediment.schemas.log.WatchStarted;
import io.sediment.storage.ObjectUrl;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts watches, and tells how they are doing. The maintenance service runs them. */
@Singleton
public final class Watchlist {
  private static final int LISTED_FAILURES = 1000;

  public record FailureView(String url, String detail) {}

  /** Failures are those of files whose newest content failed. */
  public record WatchView(
      String id,
      String dataset,
      String url,
      String layer,
      OnDuplicate onDuplicate,
      long registered,
      List<FailureView> failures) {}

  private final Entries entries;
  private final Writes writes;
  private final Database database;
  private final Storage storage;

  Watchlist(Entries entries, Writes writes, Database database, Storage storage) {
    this.entries = entries;
    this.writes = writes;
    this.database = database;
    this.storage = storage;
  }

  public WatchView start(
      @Nullable RequestId request,
      String dataset,
      ObjectUrl url,
      String layer,
      OnDuplicate onDuplicate) {
    storage.checkReadable(url);
    if (storage.store().stat(url).isPresent()) {
      throw CatalogException.invalid("%s is a file. Watch a folder or a prefix.", url);
    }
    Entry entry =
        entries.concerned(
            writes.command(
                request,
                new StartWatch(entries.targetOrNew(dataset), url.toString(), layer, onDuplicate)));
    String id = Watches.id(entry.id().toString(), url.toString(), layer);
    return view(
        new WatchStarted(id, entry.id().toString(), url.toString(), layer, onDuplicate),
        entry.name());
  }

  public List<WatchView> list() {
    return database
        .list(
            "SELECT definition, name FROM watches JOIN entries ON entries.id = entry WHERE deleted_sequence IS NULL ORDER BY name, watches.id",
            row -> Map.entry(Database.stored(WatchStarted.class).read(row), row.getString(2)))
        .stream()
        .map(watch -> view(watch.getKey(), watch.getValue()))
        .toList();
  }

  private WatchView view(WatchStarted watch, String dataset) {
    String prefix = Watches.requestPrefix(watch.getWatch());
    long registered =
        database
            .list(
                "SELECT coalesce(sum(registered), 0) FROM requests WHERE id ^@ ?",
                row -> row.getLong(1),
                prefix)
            .get(0);
    // The third part of such an id stands for the file.
    List<Report> failed =
        database.list(
            """
            SELECT report FROM (
              SELECT DISTINCT ON (split_part(id, '/', 3)) sequence, failed, report FROM requests
              WHERE id ^@ ? ORDER BY split_part(id, '/', 3), sequence DESC) newest
            WHERE failed ORDER BY sequence DESC LIMIT ?""",
            Database.stored(Report.class),
            prefix,
            LISTED_FAILURES);
    List<FailureView> failures =
        failed.stream()
            .flatMap(report -> report.getOutcome().getFailures().stream())
            .map(failure -> new FailureView(failure.getUrl(), failure.getError().getMessage()))
            .toList();
    return new WatchView(
        watch.getWatch(),
        dataset,
        watch.getUrl(),
        watch.getLayer(),
        watch.getOnDuplicate(),
        registered,
        failures);
  }
}
