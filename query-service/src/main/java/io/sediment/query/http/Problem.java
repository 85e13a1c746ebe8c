package io.sediment.query.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.ErrorCode;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;

/** The body of an HTTP error. */
public record Problem(int status, ErrorCode code, String detail) {
  public static final String MEDIA_TYPE = "application/problem+json";

  public static Problem of(CatalogException error) {
    return new Problem(
        WireStatus.of(error.code()).http(), error.code(), error.failure().getMessage());
  }

  /** Explains why Jackson refused a request's body. */
  public static CatalogException unreadableJson(IOException failure) {
    if (failure instanceof UnrecognizedPropertyException unknown) {
      return CatalogException.invalid(
          "'%s' is not one of %s.", unknown.getPropertyName(), unknown.getKnownPropertyIds());
    }
    return CatalogException.invalid(
        "The body is not the expected JSON: %s",
        failure instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : failure.getMessage());
  }

  /** Answers, and discards the rest of the request, so that a client still sending hears why. */
  public void send(RoutingContext context) {
    if (!context.request().isEnded()) {
      context.request().handler(unread -> {}).resume();
    }
    if (!context.response().closed()) {
      context
          .response()
          .setStatusCode(status)
          .putHeader("content-type", MEDIA_TYPE)
          .end(Json.encodeToBuffer(this));
    }
  }
}
