package io.sediment.query.rerun;

import com.google.protobuf.Empty;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.arrow.Table;
import io.sediment.query.catalog.Entry;
import io.sediment.query.dataset.LayerSchemas;
import io.sediment.query.dataset.Listing;
import io.sediment.query.dataset.Listings;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.SchemaId;
import io.sediment.schemas.rerun.ArrowSchema;
import io.sediment.schemas.rerun.DatasetSchemaRequest;
import io.sediment.schemas.rerun.NameFilter;
import io.sediment.schemas.rerun.ScanLayersRequest;
import io.sediment.schemas.rerun.ScanSegmentsRequest;
import io.sediment.schemas.rerun.SchemaHash;
import io.sediment.schemas.rerun.SchemaReply;
import io.sediment.schemas.rerun.SchemasReply;
import io.sediment.schemas.rerun.SchemasRequest;
import io.sediment.schemas.rerun.Scope;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Calls that describe a dataset: its schemas, its segment table and its manifest. */
@Singleton
final class DescriptionCalls implements RpcProvider {
  private static final int MAX_SCHEMAS = 1024;
  private static final int HASH_BYTES = 32;

  private final Subjects subjects;
  private final LayerSchemas schemas;
  private final Listings listings;

  DescriptionCalls(Subjects subjects, LayerSchemas schemas, Listings listings) {
    this.subjects = subjects;
    this.schemas = schemas;
    this.listings = listings;
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.unary("GetDatasetSchema", DatasetSchemaRequest.parser(), this::datasetSchema);
    rpcs.stream("GetSchemas", SchemasRequest.parser(), this::layerSchemas);
    rpcs.unary(
        "GetSegmentTableSchema",
        Empty.parser(),
        (call, request) -> listingSchema(call, Listing.SEGMENTS));
    rpcs.unary(
        "GetDatasetManifestSchema",
        Empty.parser(),
        (call, request) -> listingSchema(call, Listing.LAYERS));
    rpcs.stream(
        "ScanSegmentTable",
        ScanSegmentsRequest.parser(),
        (call, scan) ->
            listings.scan(
                subjects.image(call),
                Listing.SEGMENTS,
                scan.getColumnsList(),
                scan.getSegments(),
                NameFilter.getDefaultInstance(),
                call::send));
    rpcs.stream(
        "ScanDatasetManifest",
        ScanLayersRequest.parser(),
        (call, scan) ->
            listings.scan(
                subjects.image(call),
                Listing.LAYERS,
                scan.getColumnsList(),
                scan.getSegments(),
                scan.getLayers(),
                call::send));
  }

  private SchemaReply datasetSchema(Call call, DatasetSchemaRequest request) {
    Entry entry = subjects.entry(call);
    LayerSchemas.Merged full = schemas.of(subjects.image(entry));
    ArrowSchema schema =
        request.getScope() == Scope.SCOPE_INDEXED
            ? Table.toWire(indexed(full.schema(), entry.settings().getPolicy()))
            : full.wire();
    return SchemaReply.newBuilder().setSchema(schema).build();
  }

  private static Schema indexed(Schema full, IndexingPolicy policy) {
    Predicate<String> timelines = among(policy.getTimelines());
    Predicate<String> entities = among(policy.getEntityPaths());
    return new Schema(
        full.getFields().stream()
            .filter(field -> !Sorbet.isIndex(field) || timelines.test(field.getName()))
            .filter(field -> !Sorbet.isComponent(field) || entities.test(Sorbet.entityPath(field)))
            .toList());
  }

  private static Predicate<String> among(@Nullable List<String> names) {
    return names == null ? name -> true : Set.copyOf(names)::contains;
  }

  private void layerSchemas(Call call, SchemasRequest request) {
    subjects.entry(call);
    if (request.getHashesCount() > MAX_SCHEMAS
        || request.getHashesList().stream()
            .anyMatch(hash -> hash.getSha256().size() != HASH_BYTES)) {
      throw CatalogException.invalid(
          "Ask for %d schemas at most, each by its hash of %d bytes.", MAX_SCHEMAS, HASH_BYTES);
    }
    for (SchemaHash hash : new LinkedHashSet<>(request.getHashesList())) {
      schemas
          .find(new SchemaId(hash.getSha256().toByteArray()))
          .ifPresent(
              found ->
                  call.send(
                      SchemasReply.newBuilder().setHash(hash).setSchema(found.wire()).build()));
    }
  }

  private SchemaReply listingSchema(Call call, Listing listing) {
    return SchemaReply.newBuilder()
        .setSchema(Table.toWire(listings.table(subjects.image(call), listing).schema()))
        .build();
  }
}
