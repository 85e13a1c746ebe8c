package io.sediment.query.rerun;

import com.google.protobuf.Empty;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.query.dataset.Assets;
import io.sediment.query.dataset.SegmentPropertyStore;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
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
  private final Assets assets;
  private final SegmentPropertyStore properties;
  private final Writes writes;

  PropertyCalls(Subjects subjects, Assets assets, SegmentPropertyStore properties, Writes writes) {
    this.subjects = subjects;
    this.assets = assets;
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
    Entry dataset =
        assets
            .datasetOf(host)
            .orElseThrow(
                () ->
                    CatalogException.invalid(
                        "'%s' holds no recordings, so it has no assets.", host.name()));
    AssetsReply.Builder reply = AssetsReply.newBuilder().setDataset(Wire.key(dataset.id()));
    assets
        .applying(dataset, request.hasSegment() ? request.getSegment().getValue() : null)
        .forEach(asset -> reply.addAssets(Wire.text(asset.id())));
    return reply.build();
  }
}
