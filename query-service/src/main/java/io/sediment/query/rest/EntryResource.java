package io.sediment.query.rest;

import static java.util.Objects.requireNonNullElse;

import io.sediment.platform.model.RequestId;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.RenameEntry;
import io.sediment.schemas.log.Report;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/entries")
public final class EntryResource {
  public record Page(List<EntryView> entries, @Nullable String next) {}

  public record NewName(@Nullable String name) {
    static String of(@Nullable NewName body) {
      return Inputs.required(body == null ? null : body.name(), "a 'name'");
    }
  }

  private final Entries entries;
  private final Writes writes;

  EntryResource(Entries entries, Writes writes) {
    this.entries = entries;
    this.writes = writes;
  }

  @GET
  @Operation(summary = "List entries by name")
  public Page list(
      @QueryParam("hidden") boolean hidden,
      @QueryParam("after") @Nullable String after,
      @QueryParam("limit") @Nullable String limit) {
    int size = Inputs.pageSize(limit);
    List<Entry> found = entries.page(requireNonNullElse(after, ""), size + 1, hidden);
    return new Page(
        found.stream().limit(size).map(EntryView::of).toList(),
        found.size() > size ? found.get(size - 1).name() : null);
  }

  @GET
  @Path("{entry}")
  @Operation(summary = "Describe an entry, given its name or id")
  public EntryView get(@PathParam("entry") String entry) {
    return EntryView.of(entries.getByNameOrId(entry));
  }

  @PATCH
  @Path("{entry}")
  @Operation(summary = "Rename an entry")
  public EntryView rename(
      @PathParam("entry") String entry,
      @HeaderParam(Inputs.REQUEST_ID) @Nullable String request,
      @Nullable NewName body) {
    String name = NewName.of(body);
    return EntryView.of(entries.concerned(change(entry, request, id -> new RenameEntry(id, name))));
  }

  @DELETE
  @Path("{entry}")
  @Operation(summary = "Delete an entry. Its files stay")
  public void delete(
      @PathParam("entry") String entry, @HeaderParam(Inputs.REQUEST_ID) @Nullable String request) {
    change(entry, request, DeleteEntry::new);
  }

  /** By the time of a retry, the name may be gone or may be another entry's. */
  private Report change(String entry, @Nullable String request, Function<String, Object> command) {
    RequestId id = Inputs.requestId(request);
    return writes
        .repeat(id)
        .orElseGet(
            () -> writes.command(id, command.apply(entries.getByNameOrId(entry).id().toString())));
  }
}
