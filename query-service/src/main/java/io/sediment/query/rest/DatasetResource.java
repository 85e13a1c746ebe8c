package io.sediment.query.rest;

import static java.util.Objects.requireNonNullElse;

import io.sediment.platform.model.EntryId;
import io.sediment.platform.model.Limits;
import io.sediment.platform.model.Sources;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.query.watch.Watchlist;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.UnregisterLayers;
import io.sediment.storage.ObjectUrl;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/datasets")
public final class DatasetResource {
  public record Registration(
      @Nullable List<String> urls,
      @Nullable String layer,
      @Nullable OnDuplicate onDuplicate,
      boolean salvage,
      @Nullable String segment) {}

  /** A list that is left out means all. */
  public record Removal(@Nullable List<String> segments, @Nullable List<String> layers) {}

  public record NewWatch(
      @Nullable String url, @Nullable String layer, @Nullable OnDuplicate onDuplicate) {}

  private final Entries entries;
  private final Writes writes;
  private final Storage storage;
  private final Watchlist watchlist;

  DatasetResource(Entries entries, Writes writes, Storage storage, Watchlist watchlist) {
    this.entries = entries;
    this.writes = writes;
    this.storage = storage;
    this.watchlist = watchlist;
  }

  @POST
  @ResponseStatus(201)
  @Operation(summary = "Create a dataset")
  public EntryView create(
      @HeaderParam(Inputs.REQUEST_ID) @Nullable String request,
      EntryResource.@Nullable NewName body) {
    var command =
        new CreateDataset(
            EntryId.random().toString(),
            EntryResource.NewName.of(body),
            new IndexingPolicy(null, null));
    return EntryView.of(entries.concerned(writes.command(Inputs.requestId(request), command)));
  }

  @POST
  @Path("{dataset}/register")
  @Operation(
      summary =
          "Register every recording in files, folders or prefixes, creating the dataset if need be")
  public OutcomeView register(
      @PathParam("dataset") String dataset,
      @HeaderParam(Inputs.REQUEST_ID) @Nullable String request,
      @Nullable Registration body) {
    Registration wanted = Inputs.required(body, "a body with 'urls'");
    Report report =
        writes.register(
            Inputs.requestId(request),
            entries.targetOrNew(dataset),
            EntryKind.DATASET,
            Sources.detect(wanted.urls(), wanted.layer(), wanted.segment()),
            requireNonNullElse(wanted.onDuplicate(), OnDuplicate.error),
            wanted.salvage());
    return OutcomeView.of(report, storage);
  }

  @POST
  @Path("{dataset}/unregister")
  @Operation(summary = "Remove the listed layers from the listed segments. Their files stay")
  public OutcomeView unregister(
      @PathParam("dataset") String dataset,
      @HeaderParam(Inputs.REQUEST_ID) @Nullable String request,
      @Nullable Removal body) {
    Removal wanted = Inputs.required(body, "a body with 'segments' or 'layers'");
    Target target =
        entries.findByNameOrId(dataset).map(Entry::target).orElse(new Target(null, dataset));
    var command =
        new UnregisterLayers(
            target, Inputs.withoutNulls(wanted.segments()), Inputs.withoutNulls(wanted.layers()));
    return OutcomeView.of(writes.command(Inputs.requestId(request), command), storage);
  }

  @POST
  @Path("{dataset}/watches")
  @Operation(summary = "Register the files in a folder or prefix, and each new one")
  public Watchlist.WatchView watch(
      @PathParam("dataset") String dataset,
      @HeaderParam(Inputs.REQUEST_ID) @Nullable String request,
      @Nullable NewWatch body) {
    NewWatch wanted = Inputs.required(body, "a body with a 'url'");
    return watchlist.start(
        Inputs.requestId(request),
        dataset,
        ObjectUrl.parse(Inputs.required(wanted.url(), "a 'url'")),
        requireNonNullElse(wanted.layer(), Limits.DEFAULT_LAYER),
        requireNonNullElse(wanted.onDuplicate(), OnDuplicate.skip));
  }
}
