package io.sediment.query.rest;

import static java.util.Objects.requireNonNullElse;

import io.sediment.platform.model.EntryId;
import io.sediment.platform.model.Sources;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.UnregisterLayers;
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

  private final Entries entries;
  private final Writes writes;
  private final Storage storage;

  DatasetResource(Entries entries, Writes writes, Storage storage) {
    this.entries = entries;
    this.writes = writes;
    this.storage = storage;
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
}
