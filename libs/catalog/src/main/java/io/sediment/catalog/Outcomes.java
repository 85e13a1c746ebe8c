package io.sediment.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.RequestId;
import io.sediment.platform.storage.Storage;
import io.sediment.rows.DataException;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Report;
import io.sediment.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What came of requests. An outcome counts once it is in the projection, where every service reads.
 */
@Singleton
public final class Outcomes {
  /** Ends a message in the log whose rest is in storage. The rest's key follows it. */
  private static final Pattern MORE = Pattern.compile(" \\[more in (refusals/\\w+/\\w+)]$");

  private final Commits commits;
  private final Database database;
  private final Storage storage;

  Outcomes(Commits commits, Database database, Storage storage) {
    this.commits = commits;
    this.database = database;
    this.storage = storage;
  }

  public Optional<Report> find(String request) {
    return database.first(
        "SELECT report FROM requests WHERE id = ?", Database.stored(Report.class), request);
  }

  /** Sends a request, under a new id if it is given none, and waits. A refusal is thrown. */
  @CanIgnoreReturnValue
  public Report await(
      @Nullable RequestId given,
      String principal,
      Duration timeout,
      Function<Origin, CompletableFuture<Void>> send) {
    Origin origin = requireNonNullElseGet(given, RequestId::random).origin(principal);
    String request = origin.getRequest();
    long deadline = System.nanoTime() + timeout.toNanos();
    // A repeated request leads to no commit, so its outcome is looked for at once.
    CountDownLatch commit = given == null ? commits.next() : new CountDownLatch(0);
    CompletableFuture<Void> sent = send.apply(origin);
    var unused =
        sent.exceptionally(
            failure -> {
              commits.wake();
              return null;
            });
    while (Uninterruptibles.awaitUninterruptibly(
        commit, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      commit = commits.next();
      Optional<Report> report = findOnceReachable(request);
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
        request,
        request);
  }

  /** Throws a refusal, in all its words. */
  public Report accepted(Report report) {
    Failure error = report.getOutcome().getError();
    if (error == null) {
      return report;
    }
    Matcher more = MORE.matcher(error.getMessage());
    if (!more.find()) {
      throw new CatalogException(error);
    }
    ObjectStore store = storage.store();
    throw new CatalogException(
        error.getCode(),
        store
            .stat(storage.own(more.group(1)))
            .map(whole -> new String(store.readAll(whole.url(), whole.sizeBytes()), UTF_8))
            .orElse(more.replaceFirst("")));
  }

  /** Puts what a refusal quotes of a table's rows in storage, where it can be erased. */
  public Failure forLog(String entry, DataException refusal) {
    String summary = Ascii.truncate(refusal.summary(), 1000, "…");
    if (refusal.detail().equals(refusal.summary())) {
      return new Failure(refusal.code(), summary);
    }
    String key = "refusals/" + entry + "/" + Tuid.random();
    storage.write(
        key, ByteString.copyFromUtf8(CatalogException.from(refusal).failure().getMessage()));
    return new Failure(refusal.code(), summary + " [more in " + key + "]");
  }

  /** The request is out, so an outage of PostgreSQL is no reason to say that it failed. */
  private Optional<Report> findOnceReachable(String request) {
    try {
      return find(request);
    } catch (CatalogException outage) {
      return Optional.empty();
    }
  }
}
