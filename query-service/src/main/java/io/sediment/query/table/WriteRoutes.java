package io.sediment.query.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.collect.ObjectArrays;
import com.google.common.util.concurrent.Striped;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.query.http.Exchange;
import io.sediment.query.http.Routes;
import io.sediment.query.rest.EntryView;
import io.sediment.query.rest.Inputs;
import io.sediment.query.rest.OutcomeView;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.Report;
import io.sediment.storage.ObjectUrl;
import io.sediment.tables.Change;
import io.sediment.tables.IndexKind;
import io.sediment.tables.Staging;
import io.sediment.tables.TableSchema;
import io.sediment.tables.Tickets;
import io.sediment.tables.WriteMode;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.Lock;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The REST calls that create, change and maintain tables. */
@Singleton
final class WriteRoutes {
  private static final String TABLE = ReadRoutes.TABLE;
  private static final String EXPECTED = "expected_version";

  private static final Map<String, WriteMode> MODES =
      Map.of(
          "append", WriteMode.INSERT,
          "overwrite", WriteMode.OVERWRITE,
          "upsert", WriteMode.UPSERT,
          "update", WriteMode.UPDATE,
          "delete", WriteMode.DELETE);

  private record Adoption(@Nullable String name, @Nullable String url) {}

  private record Deletion(@Nullable String where) {}

  private record NewName(@Nullable String name) {}

  private record NewIndex(@Nullable String kind) {}

  private record Maintained(List<UpkeepView> tables) {}

  private final Striped<Lock> creating = Striped.lazyWeakLock(1 << 20);
  private final Routes routes;
  private final Entries entries;
  private final Writes writes;
  private final TableWrites tables;
  private final TableCreation creation;
  private final Storage storage;

  WriteRoutes(
      Routes routes,
      Entries entries,
      Writes writes,
      TableWrites tables,
      TableCreation creation,
      Storage storage) {
    this.routes = routes;
    this.entries = entries;
    this.writes = writes;
    this.tables = tables;
    this.creation = creation;
    this.storage = storage;
  }

  void install(@Observes Router router) {
    addCreation(router, HttpMethod.PUT, TABLE, this::create, "key");
    addCreation(router, HttpMethod.POST, "/api/v1/tables", this::adopt);
    addWrite(router, HttpMethod.POST, "/rows", this::writeRows, "mode", "create", "key");
    addWrite(
        router,
        HttpMethod.POST,
        "/columns",
        call -> stage(call, (staging, rows) -> staging.addColumns(rows)));
    addWrite(router, HttpMethod.PUT, "/columns", call -> stage(call, Staging::fillColumns));
    addChange(
        router,
        HttpMethod.POST,
        "/delete",
        call ->
            new Change.DeleteWhere(
                Inputs.required(call.json(Deletion.class).where(), "a 'where'")));
    addChange(
        router,
        HttpMethod.PATCH,
        "/columns/:column",
        call ->
            new Change.RenameColumn(
                call.path("column"), Inputs.required(call.json(NewName.class).name(), "a 'name'")));
    addChange(
        router,
        HttpMethod.DELETE,
        "/columns/:column",
        call -> new Change.DropColumn(call.path("column")));
    addChange(
        router,
        HttpMethod.DELETE,
        "/indexes/:column",
        call -> new Change.SetIndex(call.path("column"), null));
    addWrite(router, HttpMethod.PUT, "/indexes/:column", this::createIndex);
    routes.add(
        router,
        HttpMethod.POST,
        TABLE + "/maintain",
        call -> {
          call.allowOnly();
          call.replyJson(
              200,
              new Maintained(List.of(tables.maintain(call.requestId(), entry(call), true, true))));
        });
    routes.add(
        router,
        HttpMethod.POST,
        "/api/v1/maintain",
        call -> {
          call.allowOnly();
          call.replyJson(200, new Maintained(tables.maintainAll(entries.all(), true, true)));
        });
  }

  private void addCreation(
      Router router,
      HttpMethod method,
      String path,
      Function<Exchange, Report> create,
      String... parameters) {
    routes.add(
        router,
        method,
        path,
        call -> {
          call.allowOnly(parameters);
          call.replyJson(201, EntryView.of(entries.concerned(once(call, create))));
        });
  }

  private void addWrite(
      Router router,
      HttpMethod method,
      String path,
      Function<Exchange, Report> write,
      String... parameters) {
    String[] allowed = ObjectArrays.concat(parameters, EXPECTED);
    routes.add(
        router,
        method,
        TABLE + path,
        call -> {
          call.allowOnly(allowed);
          call.replyJson(200, OutcomeView.of(once(call, write), storage));
        });
  }

  private void addChange(
      Router router, HttpMethod method, String path, Function<Exchange, Change> change) {
    addWrite(
        router,
        method,
        path,
        call -> tables.change(entry(call), conditions(call), change.apply(call)));
  }

  /** By the time of a retry, the name may be taken, gone or another entry's. */
  private Report once(Exchange call, Function<Exchange, Report> write) {
    return writes.repeat(call.requestId()).orElseGet(() -> write.apply(call));
  }

  private Report create(Exchange call) {
    return creation.create(
        call.requestId(), call.path("table"), null, call.queries("key"), call.rows(null));
  }

  private Report adopt(Exchange call) {
    Adoption body = call.json(Adoption.class);
    return creation.adopt(
        call.requestId(),
        Inputs.required(body.name(), "a 'name'"),
        ObjectUrl.parse(Inputs.required(body.url(), "a 'url'")));
  }

  private Report writeRows(Exchange call) {
    WriteMode mode = MODES.get(call.query("mode").orElse("append"));
    if (mode == null) {
      throw CatalogException.invalid("'mode' must be one of %s.", new TreeSet<>(MODES.keySet()));
    }
    List<String> key = call.queries("key");
    if (call.flag("create") && (mode == WriteMode.UPDATE || mode == WriteMode.DELETE)) {
      throw CatalogException.invalid("An update or a delete cannot 'create' its table.");
    }
    boolean mayCreate = call.flag("create") && call.number(EXPECTED).orElse(0L) == 0;
    return (mayCreate ? createIfAbsent(call, mode) : Optional.<Report>empty())
        .orElseGet(() -> stage(call, (staging, rows) -> staging.write(mode, true, rows), key));
  }

  /** Workers that start together all find no table, and only one of them can create it. */
  private Optional<Report> createIfAbsent(Exchange call, WriteMode mode) {
    Lock lock = creating.get(call.path("table"));
    lock.lock();
    try {
      if (entries.findByNameOrId(call.path("table")).isPresent()) {
        return Optional.empty();
      }
      if (mode == WriteMode.UPSERT && call.queries("key").isEmpty()) {
        throw CatalogException.invalid(
            "There is no such table yet, and an upsert needs its 'key'.");
      }
      return Optional.of(create(call));
    } finally {
      lock.unlock();
    }
  }

  private Report stage(Exchange call, BiFunction<Staging, Rows, Tickets.Stub> stage) {
    return stage(call, stage, List.of());
  }

  private Report stage(
      Exchange call, BiFunction<Staging, Rows, Tickets.Stub> stage, List<String> key) {
    return tables.write(
        entry(call),
        conditions(call),
        staging -> {
          TableSchema columns = staging.columns();
          if (!key.isEmpty() && !Set.copyOf(key).equals(Set.copyOf(columns.key()))) {
            throw CatalogException.invalid("The table's key is %s, not %s.", columns.key(), key);
          }
          return stage.apply(staging, call.rows(columns.arrow()));
        });
  }

  /** Answers once the index is built. */
  private Report createIndex(Exchange call) {
    String name = requireNonNullElse(call.json(NewIndex.class).kind(), "btree");
    IndexKind kind =
        Enums.getIfPresent(IndexKind.class, Ascii.toUpperCase(name))
            .toJavaUtil()
            .orElseThrow(
                () -> CatalogException.invalid("'kind' must be btree or bitmap, not '%s'.", name));
    Entry entry = entry(call);
    Report report =
        tables.change(entry, conditions(call), new Change.SetIndex(call.path("column"), kind));
    tables.maintain(null, entry, false, true);
    return report;
  }

  private Entry entry(Exchange call) {
    return entries.getByNameOrId(call.path("table"));
  }

  private static TableWrites.Conditions conditions(Exchange call) {
    return new TableWrites.Conditions(call.requestId(), call.number(EXPECTED).orElse(null));
  }
}
