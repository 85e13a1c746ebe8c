package io.sediment.query.rerun;

import com.google.protobuf.Empty;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntryId;
import io.sediment.query.arrow.Batches;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.query.dataset.Segment;
import io.sediment.query.dataset.SegmentPropertyStore;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.rrd.ArrayView;
import io.sediment.rrd.Ipc;
import io.sediment.rrd.IpcBatch;
import io.sediment.schemas.log.DeleteProperties;
import io.sediment.schemas.log.PropertiesRemoval;
import io.sediment.schemas.rerun.AssetsReply;
import io.sediment.schemas.rerun.DeletePropertiesRequest;
import io.sediment.schemas.rerun.PropertiesReply;
import io.sediment.schemas.rerun.RevisionReply;
import io.sediment.schemas.rerun.SegmentList;
import io.sediment.schemas.rerun.SegmentProperties;
import io.sediment.schemas.rerun.SegmentRequest;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Calls about the mutable properties of segments, in which Rerun keeps names and asset coverage.
 */
@Singleton
final class PropertyCalls implements RpcProvider {
  private final Subjects subjects;
  private final Entries entries;
  private final SegmentPropertyStore properties;
  private final Writes writes;

  PropertyCalls(
      Subjects subjects, Entries entries, SegmentPropertyStore properties, Writes writes) {
    this.subjects = subjects;
    this.entries = entries;
    this.properties = properties;
    this.writes = writes;
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.stream("GetSegmentProperties", SegmentList.parser(), this::get);
    rpcs.unary("SetSegmentProperties", SegmentProperties.parser(), this::set);
    rpcs.unary("DeleteSegmentProperties", DeletePropertiesRequest.parser(), this::delete);
    rpcs.unary("GetAssetsForSegment", SegmentRequest.parser(), this::assets);
  }

  private void get(Call call, SegmentList request) {
    Entry dataset = subjects.entry(call);
    if (request.getSegmentsCount() == 0) {
      throw CatalogException.invalid("The request names no segments.");
    }
    Wire.strings(request.getSegmentsList()).stream()
        .distinct()
        .flatMap(segment -> properties.find(dataset, segment).stream())
        .forEach(found -> call.send(PropertiesReply.newBuilder().addSegments(found).build()));
  }

  private RevisionReply set(Call call, SegmentProperties request) {
    long revision =
        properties.set(
            subjects.entry(call),
            request.getSegment().getValue(),
            request.getBatch(),
            request.hasRevision() ? request.getRevision() : null);
    return RevisionReply.newBuilder().setRevision(revision).build();
  }

  private Empty delete(Call call, DeletePropertiesRequest request) {
    List<PropertiesRemoval> removals =
        request.getDeletionsList().stream()
            .map(
                each ->
                    new PropertiesRemoval(
                        each.getSegment().getValue(),
                        each.hasExpectedRevision() ? each.getExpectedRevision() : null))
            .toList();
    writes.command(new DeleteProperties(subjects.entry(call).id().toString(), removals));
    return Empty.getDefaultInstance();
  }

  /** Newer clients work this out themselves, from the same properties. */
  private AssetsReply assets(Call call, SegmentRequest request) {
    Entry host = subjects.entry(call);
    if (host.settings().getAssets() == null) {
      throw CatalogException.invalid("'%s' holds no recordings, so it has no assets.", host.name());
    }
    Entry assets = entries.get(EntryId.parse(host.settings().getAssets()));
    AssetsReply.Builder reply = AssetsReply.newBuilder().setDataset(Wire.key(assets.id()));
    for (Segment asset : subjects.image(assets).segments()) {
      boolean applies =
          properties
              .find(assets, asset.id())
              .map(stored -> Batches.checked(() -> covers(Ipc.read(stored.getBatch()), request)))
              .orElse(true);
      if (applies) {
        reply.addAssets(Wire.text(asset.id()));
      }
    }
    return reply.build();
  }

  private static boolean covers(IpcBatch coverage, SegmentRequest request) {
    boolean listed =
        request.hasSegment()
            && texts(coverage, "property:asset:segments").contains(request.getSegment().getValue());
    return listed == texts(coverage, "property:asset:mode").contains("OptIn");
  }

  private static List<String> texts(IpcBatch row, String name) {
    ArrayView column = row.column(name);
    return column == null
        ? List.of()
        : column.cell(0).getElements().getCellsList().stream()
            .map(cell -> cell.getScalar().toStringUtf8())
            .toList();
  }
}
