package io.sediment.query.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.runtime.ShutdownEvent;
import io.sediment.query.catalog.Entries;
import io.sediment.query.dataframe.Dataframes;
import io.sediment.query.http.Exchange;
import io.sediment.query.http.Routes;
import io.sediment.query.rest.Inputs;
import io.sediment.query.table.TableReads;
import io.sediment.rrd.Ipc;
import io.sediment.sql.Limits;
import io.sediment.sql.Result;
import io.sediment.sql.SqlEngine;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** The HTTP route that runs a query. */
@Singleton
final class SqlRoutes {
  record Request(@Nullable String query, @Nullable JsonNode parameters) {}

  private final Routes routes;
  private final Entries entries;
  private final TableReads tables;
  private final Dataframes frames;
  private final SqlEngine engine;

  SqlRoutes(
      Routes routes, Entries entries, TableReads tables, Dataframes frames, SqlConfig config) {
    this.routes = routes;
    this.entries = entries;
    this.tables = tables;
    this.frames = frames;
    Limits limits =
        new Limits(
            config.timeout(),
            config.memoryLimit().asLongValue(),
            config.concurrency(),
            config.longestWait());
    this.engine = new SqlEngine(limits, Ipc.ALLOCATOR);
  }

  void install(@Observes Router router) {
    routes.add(router, HttpMethod.POST, "/api/v1/sql", this::query);
  }

  void stop(@Observes ShutdownEvent stop) {
    engine.close();
  }

  private void query(Exchange exchange) {
    exchange.allowOnly();
    Request request = exchange.json(Request.class);
    String sql = Inputs.required(request.query(), "'query'");
    Result result =
        engine.start(sql, request.parameters(), new CatalogSources(entries, tables, frames));
    exchange.onAbandoned(result::cancel);
    exchange.replyRows(result);
  }
}
