package io.sediment.query.upload;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.quarkus.vertx.http.runtime.VertxInputStream;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.http.Problem;
import io.sediment.query.http.Workers;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.storage.StorageException;
import io.vertx.core.Vertx;
import io.vertx.core.json.Json;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.time.Duration;

/** The HTTP routes that take files. They stream, so a file of any size takes the same memory. */
@Singleton
public final class UploadRoutes {
  public static final String GRANTS = "/upload/";

  private static final String BY_CHECKSUM = "/api/v1/uploads/:sha256";
  private static final Duration STALL_LIMIT = Duration.ofMinutes(5);

  @FunctionalInterface
  private interface BodyHandler {
    void handle(RoutingContext context, InputStream body, long sizeBytes);
  }

  private final Grants grants;
  private final Uploads uploads;
  private final Workers workers;

  UploadRoutes(Grants grants, Uploads uploads, Workers workers) {
    this.grants = grants;
    this.uploads = uploads;
    this.workers = workers;
  }

  void install(@Observes Router router) {
    put(router, GRANTS + ":token", this::writeGranted);
    put(router, GRANTS + ":token/:part", this::writePart);
    put(
        router,
        BY_CHECKSUM,
        (context, body, size) ->
            reply(context, uploads.write(context.pathParam("sha256"), body, size)));
    router
        .get(BY_CHECKSUM)
        .order(Workers.ROUTE_ORDER)
        .handler(context -> run(context, () -> describe(context)));
  }

  private void put(Router router, String path, BodyHandler handler) {
    router
        .put(path)
        .order(Workers.ROUTE_ORDER)
        .handler(
            context -> {
              Long size =
                  Longs.tryParse(
                      requireNonNullElse(context.request().getHeader("content-length"), ""));
              if (size == null) {
                Problem.of(CatalogException.invalid("An upload needs a Content-Length."))
                    .send(context);
                return;
              }
              var body = new VertxInputStream(context, STALL_LIMIT.toMillis());
              run(context, () -> handler.handle(context, body, size));
            });
  }

  private void run(RoutingContext context, Runnable work) {
    var eventLoop = Vertx.currentContext();
    workers.run(work, error -> eventLoop.runOnContext(ready -> Problem.of(error).send(context)));
  }

  private void writeGranted(RoutingContext context, InputStream body, long sizeBytes) {
    try {
      grants.write(context.pathParam("token"), body, sizeBytes);
    } catch (StorageException e) {
      // As an object store answers a conditional write.
      throw e.kind() == StorageException.Kind.EXISTS
          ? new CatalogException(ErrorCode.PRECONDITION_FAILED, String.valueOf(e.getMessage()))
          : e;
    }
    context.end();
  }

  private void writePart(RoutingContext context, InputStream body, long sizeBytes) {
    int number = requireNonNullElse(Ints.tryParse(context.pathParam("part")), 0);
    context
        .response()
        .putHeader("etag", grants.writePart(context.pathParam("token"), number, body, sizeBytes))
        .end();
  }

  private void describe(RoutingContext context) {
    String sha256 = context.pathParam("sha256");
    reply(
        context,
        uploads
            .find(sha256)
            .orElseThrow(
                () ->
                    CatalogException.of(
                        ErrorCode.NOT_FOUND, "No upload has the checksum %s.", sha256)));
  }

  private static void reply(RoutingContext context, Uploads.Upload upload) {
    context
        .response()
        .putHeader("content-type", "application/json")
        .end(Json.encodeToBuffer(upload));
  }
}
