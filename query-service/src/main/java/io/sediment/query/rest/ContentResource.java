package io.sediment.query.rest;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Nanos;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Entries;
import io.sediment.query.dataset.DatasetImage;
import io.sediment.query.dataset.DatasetImages;
import io.sediment.query.dataset.LayerSchemas;
import io.sediment.query.dataset.Segment;
import io.sediment.query.dataset.StoredLayer;
import io.sediment.query.upload.Uploads;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.Layer;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/datasets/{dataset}")
public final class ContentResource {
  public record LayerView(
      String segment,
      String layer,
      String url,
      long sizeBytes,
      long chunks,
      long version,
      Instant registeredAt,
      boolean incomplete,
      @Nullable String sha256) {}

  public record LayerPage(long version, List<LayerView> layers, @Nullable String next) {}

  public record ColumnView(
      String name, String kind, String type, @JsonProperty("static") boolean isStatic) {}

  public record ColumnList(long version, List<ColumnView> columns) {}

  /** Where a page ended. It stays valid whatever is registered or removed meanwhile. */
  private record Cursor(long layerId, String segment) {
    static Cursor parse(@Nullable String after) {
      if (after == null) {
        return new Cursor(0, "");
      }
      List<String> parts = Splitter.on(':').limit(2).splitToList(after);
      Long id = Longs.tryParse(parts.get(0));
      if (id == null || parts.size() < 2) {
        throw CatalogException.invalid("'after' must be the 'next' of an earlier page.");
      }
      return new Cursor(id, parts.get(1));
    }

    static String after(StoredLayer layer) {
      return layer.id() + ":" + layer.layer().getSegment();
    }

    boolean precedes(StoredLayer layer) {
      return layer.id() > layerId || !layer.layer().getSegment().equals(segment);
    }
  }

  private final Entries entries;
  private final DatasetImages images;
  private final LayerSchemas schemas;
  private final Storage storage;
  private final Uploads uploads;

  ContentResource(
      Entries entries,
      DatasetImages images,
      LayerSchemas schemas,
      Storage storage,
      Uploads uploads) {
    this.entries = entries;
    this.images = images;
    this.schemas = schemas;
    this.storage = storage;
    this.uploads = uploads;
  }

  @GET
  @Path("layers")
  @Operation(summary = "List a dataset's layers, by segment and then by age")
  public LayerPage layers(
      @PathParam("dataset") String dataset,
      @QueryParam("after") @Nullable String after,
      @QueryParam("limit") @Nullable String limit) {
    int size = Inputs.pageSize(limit);
    Cursor cursor = Cursor.parse(after);
    DatasetImage image = images.of(entries.getByNameOrId(dataset));
    var found = new ArrayList<StoredLayer>();
    for (Segment segment : image.segmentsFrom(cursor.segment())) {
      segment.layers().stream().filter(cursor::precedes).forEach(found::add);
      if (found.size() > size) {
        break;
      }
    }
    return new LayerPage(
        image.version(),
        found.stream().limit(size).map(this::view).toList(),
        found.size() > size ? Cursor.after(found.get(size - 1)) : null);
  }

  @GET
  @Path("columns")
  @Operation(summary = "List a dataset's timelines and components")
  public ColumnList columns(@PathParam("dataset") String dataset) {
    DatasetImage image = images.of(entries.getByNameOrId(dataset));
    return new ColumnList(
        image.version(),
        schemas.of(image).schema().getFields().stream()
            .filter(field -> Sorbet.isIndex(field) || Sorbet.isComponent(field))
            .map(
                field ->
                    new ColumnView(
                        field.getName(),
                        Sorbet.isIndex(field) ? "index" : "component",
                        Sorbet.describe(field),
                        Sorbet.flag(field, Sorbet.IS_STATIC)))
            .toList());
  }

  private LayerView view(StoredLayer stored) {
    Layer layer = stored.layer();
    return new LayerView(
        layer.getSegment(),
        layer.getName(),
        storage.describe(layer.getFile()),
        layer.getSizeBytes(),
        layer.getChunkCount(),
        stored.version(),
        Nanos.toInstant(stored.registeredAtNanos()),
        layer.getIncomplete(),
        uploads.checksum(layer.getFile()).orElse(null));
  }
}
