package io.sediment.query.rest;

import io.sediment.catalog.Outcomes;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.storage.Storage;
import io.sediment.schemas.log.ErrorCode;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/api/v1/requests")
public final class RequestResource {
  private final Outcomes outcomes;
  private final Storage storage;

  RequestResource(Outcomes outcomes, Storage storage) {
    this.outcomes = outcomes;
    this.storage = storage;
  }

  @GET
  @Path("{id: .+}")
  @Operation(summary = "Tell what came of a request")
  public OutcomeView get(@PathParam("id") String id) {
    return outcomes
        .find(id)
        .map(report -> OutcomeView.of(report, storage))
        .orElseThrow(
            () ->
                CatalogException.of(
                    ErrorCode.NOT_FOUND,
                    "Request '%s' has not been decided. It is safe to send it again with this id.",
                    id));
  }
}
