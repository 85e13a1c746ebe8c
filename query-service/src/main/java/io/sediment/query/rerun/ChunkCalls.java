package io.sediment.query.rerun;

import io.sediment.platform.error.CatalogException;
import io.sediment.query.catalog.Entry;
import io.sediment.query.chunk.ChunkFetcher;
import io.sediment.query.chunk.ChunkFinder;
import io.sediment.query.chunk.ChunkQuery;
import io.sediment.query.dataset.DatasetImage;
import io.sediment.query.dataset.Segment;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.rerun.DirectUrls;
import io.sediment.schemas.rerun.FetchChunksRequest;
import io.sediment.schemas.rerun.FindChunksRequest;
import io.sediment.schemas.rerun.ManifestReply;
import io.sediment.schemas.rerun.QueryDatasetRequest;
import io.sediment.schemas.rerun.Scope;
import io.sediment.schemas.rerun.SegmentRequest;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Calls that find and fetch chunks, from which clients build their dataframes. */
@Singleton
final class ChunkCalls implements RpcProvider {
  private final Subjects subjects;
  private final ChunkFinder finder;
  private final ChunkFetcher fetcher;

  ChunkCalls(Subjects subjects, ChunkFinder finder, ChunkFetcher fetcher) {
    this.subjects = subjects;
    this.finder = finder;
    this.fetcher = fetcher;
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.stream("FindChunks", FindChunksRequest.parser(), this::find);
    rpcs.stream("QueryDataset", QueryDatasetRequest.parser(), this::findForOlderClient);
    rpcs.unary("GetRrdManifest", SegmentRequest.parser(), this::manifest);
    rpcs.stream(
        "FetchChunks",
        FetchChunksRequest.parser(),
        (call, request) -> fetcher.fetch(request.getBatchesList(), call));
  }

  private void find(Call call, FindChunksRequest request) {
    Entry entry = subjects.entry(call);
    ChunkQuery query = ChunkQueries.of(request);
    finder.find(
        subjects.image(entry),
        request.getScope() == Scope.SCOPE_INDEXED
            ? query.within(entry.settings().getPolicy())
            : query,
        Optional.of("chunk_timeline_start"),
        request.getDirectUrls() == DirectUrls.DIRECT_URLS_SIGNED,
        call::send);
  }

  private void findForOlderClient(Call call, QueryDatasetRequest request) {
    DatasetImage dataset = subjects.image(call);
    ChunkQuery query = ChunkQueries.of(request);
    finder.find(
        dataset,
        query,
        Optional.ofNullable(query.timeline()).map(name -> name + ":start"),
        false,
        call::send);
  }

  private ManifestReply manifest(Call call, SegmentRequest request) {
    Entry entry = subjects.entry(call);
    String id = request.getSegment().getValue();
    Segment segment =
        subjects
            .image(entry)
            .segment(id)
            .orElseThrow(
                () ->
                    CatalogException.of(
                        ErrorCode.NOT_FOUND,
                        "Segment '%s' was not found in '%s'.",
                        id,
                        entry.name()));
    return ManifestReply.newBuilder()
        .setManifest(finder.manifest(segment, Wire.storeKind(entry.kind())))
        .build();
  }
}
