package io.sediment.query.catalog;

import io.sediment.catalog.Outcomes;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.model.Principals;
import io.sediment.platform.model.RequestId;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.MaintainTable;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.Source;
import io.sediment.schemas.log.Target;
import io.sediment.tables.Tickets;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a request, and returns once its outcome is in the projection, where every gateway
 * reads. A refusal is thrown.
 */
@Singleton
public final class Writes {

  private final Publisher publisher;
  private final Outcomes outcomes;
  private final WritesConfig config;

  Writes(Publisher publisher, Outcomes outcomes, WritesConfig config) {
    this.publisher = publisher;
    this.outcomes = outcomes;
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

  /** The outcome of an earlier request with this id, for a retry whose subject may be gone. */
  public Optional<Report> repeat(@Nullable RequestId id) {
    return Optional.ofNullable(id)
        .flatMap(known -> outcomes.find(known.value()))
        .map(outcomes::accepted);
  }

  /** Has a table's writer redeem a ticket. The caller has looked for an earlier outcome. */
  public Report write(
      @Nullable RequestId id, Entry table, Tickets.Stub ticket, @Nullable Long expectedVersion) {
    return outcomes.await(
        id,
        Principals.LOCAL,
        ticket.isQuick() ? config.timeout() : config.registrationTimeout(),
        origin -> publisher.send(ticket.request(origin, table.id().toString(), expectedVersion)));
  }

  /** For audit only. It takes no caller's id, since an upload that broke off may be sent again. */
  public void recordRefusal(String action, DataException refusal) {
    var failure = new CatalogException(refusal.code(), refusal.summary()).failure();
    var unused =
        publisher.send(
            new Command(
                RequestId.random().origin(Principals.LOCAL),
                new Refuse(action, failure, List.of())));
  }

  public Report maintain(@Nullable RequestId id, Entry table, boolean compact, boolean index) {
    return submit(
        id,
        config.registrationTimeout(),
        origin ->
            publisher.send(new MaintainTable(origin, table.id().toString(), true, compact, index)));
  }

  private Report submit(
      @Nullable RequestId id, Duration timeout, Function<Origin, CompletableFuture<Void>> send) {
    return repeat(id).orElseGet(() -> outcomes.await(id, Principals.LOCAL, timeout, send));
  }
}
