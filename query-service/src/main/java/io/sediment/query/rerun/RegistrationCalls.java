package io.sediment.query.rerun;

import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Limits;
import io.sediment.platform.storage.Location;
import io.sediment.platform.storage.Storage;
import io.sediment.query.arrow.Column;
import io.sediment.query.arrow.Table;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.query.dataset.Listing;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.Source;
import io.sediment.schemas.log.SourceForm;
import io.sediment.schemas.log.SourceResult;
import io.sediment.schemas.log.StoreName;
import io.sediment.schemas.log.UnregisterLayers;
import io.sediment.schemas.rerun.BatchReply;
import io.sediment.schemas.rerun.DataSource;
import io.sediment.schemas.rerun.RegisterRequest;
import io.sediment.schemas.rerun.StoreId;
import io.sediment.schemas.rerun.StoreKind;
import io.sediment.schemas.rerun.UnregisterReply;
import io.sediment.schemas.rerun.UnregisterRequest;
import io.sediment.storage.ObjectUrl;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Calls that add and remove layers. Each has taken effect by the time it returns its tasks. */
@Singleton
final class RegistrationCalls implements RpcProvider {
  private record Row(SourceResult source, TaskId task) {}

  private final Subjects subjects;
  private final Writes writes;
  private final Storage storage;
  private final Table<Row> reply;

  RegistrationCalls(Subjects subjects, Writes writes, Storage storage) {
    this.subjects = subjects;
    this.writes = writes;
    this.storage = storage;
    this.reply =
        new Table<>(
            List.of(
                Column.text("rerun_segment_id", row -> row.source().getSegment()),
                Column.text("rerun_segment_layer", row -> row.source().getLayer()),
                Column.text("rerun_segment_type", row -> "rrd"),
                Column.text("rerun_storage_url", row -> storage.describe(row.source().getFile())),
                Column.text("rerun_task_id", row -> row.task().toString())));
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.unary("RegisterWithDataset", RegisterRequest.parser(), this::add);
    rpcs.unary("UnregisterFromDataset", UnregisterRequest.parser(), this::remove);
  }

  private BatchReply add(Call call, RegisterRequest request) {
    Entry dataset = subjects.entry(call);
    OnDuplicate onDuplicate =
        switch (request.getOnDuplicate()) {
          case DUPLICATE_ERROR, UNRECOGNIZED -> OnDuplicate.error;
          case DUPLICATE_SKIP, DUPLICATE_UNSET -> OnDuplicate.skip;
          case DUPLICATE_REPLACE -> OnDuplicate.replace;
        };
    List<Source> sources = request.getSourcesList().stream().map(this::source).toList();
    Report report =
        writes.register(null, dataset.target(), dataset.kind(), sources, onDuplicate, false);

    String id = report.getOutcome().getRequest();
    var rows = new ArrayList<Row>();
    for (SourceResult source : report.getSources()) {
      rows.add(
          new Row(
              source,
              new TaskId(
                  id,
                  source.getError() == null ? OptionalInt.empty() : OptionalInt.of(rows.size()))));
    }
    return reply.reply(rows);
  }

  private Source source(DataSource source) {
    if (!source.hasUrl() || source.getFormat() != 1) {
      throw CatalogException.invalid("A data source needs a URL, and must be of the kind RRD.");
    }
    ObjectUrl url = ObjectUrl.parse(source.getUrl());
    if (source.getPrefix() && (source.hasSegment() || source.hasStore())) {
      throw CatalogException.invalid("The prefix %s cannot have one segment id or store id.", url);
    }
    if (source.hasLocation()
        && source.hasLegacyLocation()
        && !source.getLocation().equals(source.getLegacyLocation())) {
      throw CatalogException.invalid("%s names two storage locations.", url);
    }
    if (source.hasLocation() || source.hasLegacyLocation()) {
      Location location =
          storage.location(
              source.hasLocation() ? source.getLocation() : source.getLegacyLocation());
      if (url.keyUnder(location.root()).isEmpty()) {
        throw CatalogException.invalid(
            "%s is outside the storage location '%s'.", url, location.alias());
      }
    }
    StoreId store = source.getStore();
    return new Source(
        url.toString(),
        source.getPrefix() ? SourceForm.PREFIX : SourceForm.FILE,
        source.getLayer().isEmpty() ? Limits.DEFAULT_LAYER : source.getLayer(),
        source.hasSegment() ? source.getSegment().getValue() : null,
        source.hasStore()
            ? new StoreName(
                store.getKind() == StoreKind.STORE_KIND_BLUEPRINT,
                store.getApplication().getValue(),
                store.getRecording())
            : null);
  }

  private UnregisterReply remove(Call call, UnregisterRequest request) {
    // In this protocol an empty list means all.
    Report report =
        writes.command(
            new UnregisterLayers(
                subjects.entry(call).target(),
                request.getSegmentsCount() == 0 ? null : Wire.strings(request.getSegmentsList()),
                request.getLayersCount() == 0 ? null : request.getLayersList()));
    return UnregisterReply.newBuilder()
        .setBatch(new Table<>(Listing.LAYERS.fixedColumns(storage)).batch(List.of()))
        .setTask(
            Wire.text(new TaskId(report.getOutcome().getRequest(), OptionalInt.empty()).toString()))
        .build();
  }
}
