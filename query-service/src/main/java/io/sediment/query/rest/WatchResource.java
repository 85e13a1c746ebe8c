package io.sediment.query.rest;

import io.sediment.query.catalog.Writes;
import io.sediment.query.watch.Watchlist;
import io.sediment.schemas.log.StopWatch;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/watches")
public final class WatchResource {
  public record Watches(List<Watchlist.WatchView> watches) {}

  private final Watchlist watchlist;
  private final Writes writes;

  WatchResource(Watchlist watchlist, Writes writes) {
    this.watchlist = watchlist;
    this.writes = writes;
  }

  @GET
  @Operation(summary = "List the watches, with the files that failed")
  public Watches list() {
    return new Watches(watchlist.list());
  }

  @DELETE
  @Path("{id}")
  @Operation(summary = "Stop a watch. What it registered stays")
  public void stop(
      @PathParam("id") String id, @HeaderParam(Inputs.REQUEST_ID) @Nullable String request) {
    writes.command(Inputs.requestId(request), new StopWatch(id));
  }
}
