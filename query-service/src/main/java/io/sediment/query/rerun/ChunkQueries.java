package io.sediment.query.rerun;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.sediment.datasets.ChunkFilter;
import io.sediment.datasets.Times;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.chunk.ChunkQuery;
import io.sediment.rrd.EntityPath;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.rerun.ContentSelection;
import io.sediment.schemas.rerun.EntitySelection;
import io.sediment.schemas.rerun.Fill;
import io.sediment.schemas.rerun.FindChunksRequest;
import io.sediment.schemas.rerun.LegacyBounds;
import io.sediment.schemas.rerun.LegacyLatestAt;
import io.sediment.schemas.rerun.LegacyQuery;
import io.sediment.schemas.rerun.LegacyScan;
import io.sediment.schemas.rerun.LegacyTimes;
import io.sediment.schemas.rerun.QueryDatasetRequest;
import io.sediment.schemas.rerun.RangeMode;
import io.sediment.schemas.rerun.SamplesMode;
import io.sediment.schemas.rerun.SegmentSelection;
import io.sediment.schemas.rerun.SegmentTimes;
import io.sediment.schemas.rerun.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the two forms in which Rerun's clients ask for chunks. */
final class ChunkQueries {
  private ChunkQueries() {}

  /**
   * Lists of components are ignored, as on Rerun's server: honouring them would change the rows.
   */
  static ChunkQuery of(FindChunksRequest request) {
    ContentSelection contents = request.getContents();
    require(contents.hasAll() || contents.hasListed(), "The request names no contents.");
    Set<String> entities = null;
    if (contents.hasListed()) {
      entities =
          canonical(
              Lists.transform(contents.getListed().getEntitiesList(), EntitySelection::getPath));
      require(
          entities.size() == contents.getListed().getEntitiesCount(), "An entity is named twice.");
    }

    if (request.hasStaticOnly()) {
      return new ChunkQuery(
          entities,
          segments(request.getStaticOnly().getSegments()),
          null,
          segment -> new ChunkFilter.StaticOnly());
    }
    if (request.hasRange()) {
      RangeMode range = request.getRange();
      boolean fill = fills(range.getFill());
      require(range.hasStart() || !fill, "A latest-at fill needs the start of a range.");
      ChunkFilter filter =
          range.hasStart() || range.hasEnd()
              ? between(
                  range.getTimeline(),
                  range.hasStart() ? range.getStart() : Long.MIN_VALUE,
                  range.hasEnd() ? range.getEnd() : Long.MAX_VALUE,
                  fill)
              : new ChunkFilter.Everything();
      return new ChunkQuery(
          entities, segments(range.getSegments()), range.getTimeline(), segment -> filter);
    }
    require(request.hasSamples(), "The request has no mode.");
    SamplesMode samples = request.getSamples();
    return sampled(
        entities,
        samples.getTimeline(),
        Wire.strings(Lists.transform(samples.getSegmentsList(), SegmentTimes::getSegment)),
        Lists.transform(samples.getSegmentsList(), SegmentTimes::getTimesList),
        fills(samples.getFill()));
  }

  /** The form of clients up to Rerun 0.36, in which no segments means all. */
  static ChunkQuery of(QueryDatasetRequest request) {
    LegacyScan scan = request.getScan();
    require(
        request.getChunkIdsCount() == 0
            && !request.getWithoutStatic()
            && !request.getWithoutTemporal()
            && !(scan.hasFilter()
                || scan.hasOffset()
                || scan.hasLimit()
                || scan.getOrderCount() > 0),
        "QueryDataset does not take chunk ids, exclusions, a filter, a limit or an order.");
    require(
        !request.getAllEntities() || request.getEntityPathsCount() == 0,
        "The request names all entities, and also some.");
    Set<String> entities =
        request.getAllEntities() ? null : canonical(request.getEntityPathsList());
    List<String> listed = Wire.strings(request.getSegmentsList());
    List<String> segments = listed.isEmpty() ? null : listed;

    LegacyQuery query = request.getQuery();
    LegacyLatestAt latest = query.getLatestAt();
    String latestTimeline = latest.getIndex().getTimeline().getValue();
    if (latest.getTimesBySegmentCount() > 0) {
      require(
          !query.hasRange() && latest.getTimesBySegmentCount() == listed.size(),
          "Times by segment need one list for each segment, and no range.");
      return sampled(
          entities,
          latestTimeline,
          listed,
          Lists.transform(latest.getTimesBySegmentList(), LegacyTimes::getTimesList),
          true);
    }
    String timeline = null;
    ChunkFilter filter;
    if (query.hasRange()) {
      LegacyBounds bounds = query.getRange().getBounds();
      timeline = query.getRange().getIndex().getTimeline().getValue();
      filter = between(timeline, bounds.getStart(), bounds.getEnd(), query.hasLatestAt());
    } else if (latest.getIndex().hasTimeline()) {
      timeline = latestTimeline;
      filter = between(timeline, latest.getTime(), latest.getTime(), true);
    } else {
      filter = query.hasLatestAt() ? new ChunkFilter.StaticOnly() : new ChunkFilter.Everything();
    }
    return new ChunkQuery(entities, segments, timeline, segment -> filter);
  }

  private static ChunkQuery sampled(
      @Nullable Set<String> entities,
      String timeline,
      List<String> segments,
      List<List<Long>> times,
      boolean fill) {
    require(Set.copyOf(segments).size() == segments.size(), "A segment is named twice.");
    var filters = new HashMap<String, ChunkFilter>();
    for (int i = 0; i < segments.size(); i++) {
      if (!times.get(i).isEmpty()) {
        filters.put(
            segments.get(i), new ChunkFilter.At(timeline, new Times.Samples(times.get(i)), fill));
      }
    }
    return new ChunkQuery(
        entities, filters.keySet(), timeline, segment -> requireNonNull(filters.get(segment)));
  }

  private static ChunkFilter between(String timeline, long start, long end, boolean fill) {
    require(start <= end, "The range ends before it starts.");
    return new ChunkFilter.At(timeline, new Times.Range(start, end), fill);
  }

  private static @Nullable List<String> segments(SegmentSelection selection) {
    require(selection.hasAll() || selection.hasListed(), "The request names no segments.");
    return selection.hasAll() ? null : Wire.strings(selection.getListed().getSegmentsList());
  }

  private static Set<String> canonical(List<Text> paths) {
    return paths.stream()
        .map(path -> EntityPath.parse(path.getValue()).toString())
        .collect(Collectors.toSet());
  }

  private static boolean fills(Fill fill) {
    return switch (fill) {
      case FILL_UNSET, FILL_NONE -> false;
      case FILL_LATEST_AT -> true;
      case FILL_EARLIEST_AT, UNRECOGNIZED ->
          throw CatalogException.of(
              ErrorCode.UNSUPPORTED, "The only fill that Sediment serves is latest-at.");
    };
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new CatalogException(ErrorCode.INVALID, otherwise);
    }
  }
}
