package io.sediment.query.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import jakarta.inject.Singleton;
import java.util.function.Consumer;

/** HTTP routes that stream their bodies, which JAX-RS would hold in memory or limit. */
@Singleton
public final class Routes {
  private final Workers workers;
  private final ObjectMapper mapper;

  Routes(Workers workers, ObjectMapper mapper) {
    this.workers = workers;
    this.mapper = mapper;
  }

  /** The handler may block. If it returns without replying, the reply is an empty 200. */
  public void add(Router router, HttpMethod method, String path, Consumer<Exchange> handler) {
    router
        .route(method, path)
        .order(Workers.ROUTE_ORDER)
        .handler(
            context -> {
              var exchange = new Exchange(context, mapper);
              workers.run(
                  () -> {
                    handler.accept(exchange);
                    exchange.finish();
                  },
                  exchange::fail);
            });
  }
}
