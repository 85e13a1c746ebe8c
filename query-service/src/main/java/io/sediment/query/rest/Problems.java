package io.sediment.query.rest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.http.Problem;
import io.sediment.schemas.log.ErrorCode;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Answers every failure of a REST call with a {@link Problem}. */
final class Problems {
  @ServerExceptionMapper({RuntimeException.class, MismatchedInputException.class})
  Response map(Exception failure) {
    Problem problem = describe(failure);
    return Response.status(problem.status()).type(Problem.MEDIA_TYPE).entity(problem).build();
  }

  private static Problem describe(Exception failure) {
    Throwable cause = failure instanceof WebApplicationException ? failure.getCause() : failure;
    if (cause instanceof JsonProcessingException json) {
      return Problem.of(Problem.unreadableJson(json));
    }
    if (failure instanceof WebApplicationException refusal) {
      int status = refusal.getResponse().getStatus();
      return new Problem(
          status,
          status == 404 ? ErrorCode.NOT_FOUND : ErrorCode.INVALID,
          refusal.getMessage() + ". /q/openapi lists the calls.");
    }
    return Problem.of(CatalogException.from(failure));
  }
}
