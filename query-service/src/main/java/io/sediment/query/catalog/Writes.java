package io.sediment.query.catalog;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.model.Principals;
import io.sediment.platform.model.RequestId;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.Source;
import io.sediment.schemas.log.Target;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a request, and returns once its outcome is in the projection, where every gateway
 * reads. A refusal is thrown.
 */
@Singleton
public final class Writes {

  private final Publisher publisher;
  private final Commits commits;
  private final Database database;
  private final WritesConfig config;

  Writes(Publisher publisher, Commits commits, Database database, WritesConfig config) {
    this.publisher = publisher;
    this.commits = commits;
    this.database = database;
    this.config = config;
  }

  public Report command(Object action) {
    return command(null, action);
  }

  /** With the id of an earlier request, it returns that one's outcome and changes nothing. */
  public Report command(@Nullable RequestId id, Object action) {
    return submit(id, config.timeout(), origin -> publisher.send(new Command(origin, action)));
  }

  public Report register(
      @Nullable RequestId id,
      Target target,
      EntryKind kind,
      List<Source> sources,
      OnDuplicate onDuplicate,
      boolean salvage) {
    return submit(
        id,
        config.registrationTimeout(),
        origin ->
            publisher.send(
                new Inspection(origin, target, kind, sources, onDuplicate, salvage, true)));
  }

  public Optional<Report> find(String request) {
    return database.first(
        "SELECT report FROM requests WHERE id = ?", Database.stored(Report.class), request);
  }

  /** The outcome of an earlier request with this id, for a retry whose subject may be gone. */
  public Optional<Report> repeat(@Nullable RequestId id) {
    return Optional.ofNullable(id).flatMap(known -> find(known.value())).map(Writes::accepted);
  }

  private Report submit(
      @Nullable RequestId given, Duration timeout, Function<Origin, CompletableFuture<Void>> send) {
    RequestId id = given == null ? RequestId.random() : given;
    long deadline = System.nanoTime() + timeout.toNanos();
    CountDownLatch commit = commits.next();
    Optional<Report> earlier = repeat(given);
    if (earlier.isPresent()) {
      return earlier.get();
    }

    CompletableFuture<Void> sent = send.apply(id.origin(Principals.LOCAL));
    var unused =
        sent.exceptionally(
            failure -> {
              commits.wake();
              return null;
            });
    while (Uninterruptibles.awaitUninterruptibly(
        commit, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      commit = commits.next();
      Optional<Report> report = findOnceReachable(id);
      if (report.isPresent()) {
        return accepted(report.get());
      }
      if (sent.isCompletedExceptionally() || System.nanoTime() > deadline) {
        break;
      }
    }
    throw CatalogException.of(
        ErrorCode.OUTCOME_UNKNOWN,
        "The outcome of request %s is unknown: it may still take effect. Ask /api/v1/requests/%s.",
        id.value(),
        id.value());
  }

  /** The request is out, so an outage of PostgreSQL is no reason to say that it failed. */
  private Optional<Report> findOnceReachable(RequestId id) {
    try {
      return find(id.value());
    } catch (CatalogException outage) {
      return Optional.empty();
    }
  }

  private static Report accepted(Report report) {
    if (report.getOutcome().getError() != null) {
      throw new CatalogException(report.getOutcome().getError());
    }
    return report;
  }
}
