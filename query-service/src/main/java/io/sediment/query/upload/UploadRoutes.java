package io.sediment.query.upload;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.http.Exchange;
import io.sediment.query.http.Routes;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.storage.StorageException;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** The HTTP routes that take files. They stream, so a file of any size takes the same memory. */
@Singleton
public final class UploadRoutes {
  public static final String GRANTS = "/upload/";

  private static final String BY_CHECKSUM = "/api/v1/uploads/:sha256";

  private final Grants grants;
  private final Uploads uploads;
  private final Routes routes;

  UploadRoutes(Grants grants, Uploads uploads, Routes routes) {
    this.grants = grants;
    this.uploads = uploads;
    this.routes = routes;
  }

  void install(@Observes Router router) {
    routes.add(router, HttpMethod.PUT, GRANTS + ":token", this::writeGranted);
    routes.add(router, HttpMethod.PUT, GRANTS + ":token/:part", this::writePart);
    routes.add(router, HttpMethod.PUT, BY_CHECKSUM, this::write);
    routes.add(router, HttpMethod.GET, BY_CHECKSUM, this::describe);
  }

  private void writeGranted(Exchange exchange) {
    try {
      grants.write(exchange.path("token"), exchange.body(), sizeBytes(exchange));
    } catch (StorageException e) {
      // As an object store answers a conditional write.
      throw e.kind() == StorageException.Kind.EXISTS
          ? new CatalogException(ErrorCode.PRECONDITION_FAILED, String.valueOf(e.getMessage()))
          : e;
    }
  }

  private void writePart(Exchange exchange) {
    int number = requireNonNullElse(Ints.tryParse(exchange.path("part")), 0);
    exchange.setHeader(
        "etag",
        grants.writePart(exchange.path("token"), number, exchange.body(), sizeBytes(exchange)));
  }

  private void write(Exchange exchange) {
    exchange.replyJson(
        200, uploads.write(exchange.path("sha256"), exchange.body(), sizeBytes(exchange)));
  }

  private void describe(Exchange exchange) {
    String sha256 = exchange.path("sha256");
    exchange.replyJson(
        200,
        uploads
            .find(sha256)
            .orElseThrow(
                () ->
                    CatalogException.of(
                        ErrorCode.NOT_FOUND, "No upload has the checksum %s.", sha256)));
  }

  private static long sizeBytes(Exchange exchange) {
    return exchange
        .header("content-length")
        .map(Longs::tryParse)
        .orElseThrow(() -> CatalogException.invalid("An upload needs a Content-Length."));
  }
}
