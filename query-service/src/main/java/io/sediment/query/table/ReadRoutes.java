package io.sediment.query.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.http.Exchange;
import io.sediment.query.http.Routes;
import io.sediment.query.rest.Inputs;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.tables.Scan;
import io.sediment.tables.Snapshot;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The REST calls that read a table. Each answers from one version, which a header names. */
@Singleton
final class ReadRoutes {
  static final String TABLE = "/api/v1/tables/:table";

  private static final int MAX_POSITIONS = 1_000_000;

  private record Positions(@Nullable List<JsonNode> positions) {}

  private record Versions(List<TableReads.VersionView> versions, @Nullable Long next) {}

  /** A version of a table that is open for one call. */
  private record Opened(Entry entry, long version, Snapshot table) {}

  private final Routes routes;
  private final Entries entries;
  private final TableReads reads;

  ReadRoutes(Routes routes, Entries entries, TableReads reads) {
    this.routes = routes;
    this.entries = entries;
    this.reads = reads;
  }

  void install(@Observes Router router) {
    add(router, HttpMethod.GET, "", this::describe);
    add(router, HttpMethod.GET, "/rows", ReadRoutes::scan, "column", "where", "offset", "limit");
    add(router, HttpMethod.POST, "/take", ReadRoutes::take, "column");
    add(router, HttpMethod.POST, "/get", ReadRoutes::get, "column");
    add(
        router,
        HttpMethod.GET,
        "/blobs/:column",
        (call, opened) -> BlobReply.send(call, opened.table),
        "position",
        "key");
    routes.add(router, HttpMethod.GET, TABLE + "/versions", this::versions);
  }

  private void add(
      Router router,
      HttpMethod method,
      String path,
      BiConsumer<Exchange, Opened> handler,
      String... parameters) {
    String[] allowed =
        ObjectArrays.concat(parameters, new String[] {"version", "at"}, String.class);
    routes.add(
        router,
        method,
        TABLE + path,
        call -> {
          call.allowOnly(allowed);
          Entry entry = entry(call);
          long version = version(call, entry);
          try (Snapshot table = reads.open(entry, version)) {
            call.setHeader("Sediment-Version", "" + version);
            handler.accept(call, new Opened(entry, version, table));
          }
        });
  }

  private void describe(Exchange call, Opened opened) {
    call.replyJson(
        200, TableView.of(opened.entry, opened.version, reads.url(opened.entry), opened.table));
  }

  private static void scan(Exchange call, Opened opened) {
    var scan =
        new Scan(
            columns(call),
            call.query("where").orElse(null),
            call.number("offset").orElse(0L),
            call.number("limit").orElse(Long.MAX_VALUE));
    call.replyRows(opened.table.scan(scan));
  }

  private static void take(Exchange call, Opened opened) {
    List<JsonNode> positions =
        Inputs.required(call.json(Positions.class).positions(), "'positions'");
    if (positions.size() > MAX_POSITIONS) {
      throw CatalogException.of(
          ErrorCode.TOO_LARGE, "One call may take %,d rows at most.", MAX_POSITIONS);
    }
    // As numbers, Jackson would read 1.5 as 1 and null as 0.
    if (!positions.stream().allMatch(each -> each.isIntegralNumber() && each.canConvertToLong())) {
      throw CatalogException.invalid("Each of the 'positions' must be a whole number.");
    }
    call.replyRows(
        opened.table.take(
            positions.stream().mapToLong(JsonNode::longValue).toArray(), columns(call)));
  }

  private static void get(Exchange call, Opened opened) {
    call.replyRows(opened.table.get(call.rows(opened.table.schema()), columns(call)));
  }

  private void versions(Exchange call) {
    call.allowOnly("after", "limit");
    int size = Inputs.pageSize(call.query("limit").orElse(null));
    List<TableReads.VersionView> found =
        reads.versions(entry(call), call.number("after").orElse(-1L), size + 1);
    boolean more = found.size() > size;
    call.replyJson(
        200,
        new Versions(
            more ? found.subList(0, size) : found, more ? found.get(size - 1).version() : null));
  }

  private Entry entry(Exchange call) {
    return reads.current(entries.getByNameOrId(call.path("table")));
  }

  private long version(Exchange call, Entry entry) {
    Optional<String> time = call.query("at");
    if (time.isEmpty()) {
      return call.number("version").orElse(entry.version());
    }
    if (call.query("version").isPresent()) {
      throw CatalogException.invalid("Give 'version' or 'at', not both.");
    }
    try {
      return reads.versionAt(entry, OffsetDateTime.parse(time.get()).toInstant());
    } catch (DateTimeParseException e) {
      throw CatalogException.invalid(
          "'at' must be a time with a zone, such as 2027-01-31T09:00:00Z, not '%s'.", time.get());
    }
  }

  private static @Nullable List<String> columns(Exchange call) {
    return call.queries("column").isEmpty() ? null : call.queries("column");
  }
}
