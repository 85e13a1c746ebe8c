package io.sediment.rrd;

import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Coverage;
import io.sediment.schemas.rerun.StoreId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Gathers from a store's chunks what a footer would have said. */
final class ScannedStore {
  /** Timelines times components: a small schema can ask for a hundred million. */
  private static final int MAX_COVERAGES = 200_000;

  private final Map<String, Column> columns = new HashMap<>();
  private final Set<String> staticColumns = new HashSet<>();
  private final Set<String> filledColumns = new HashSet<>();
  private final Map<CoverageKey, Coverage.Builder> coverages = new HashMap<>();
  private final ChunkList chunks = new ChunkList();
  private final Summarizer summarizer = new Summarizer();

  /** Skips a repeated chunk. A damaged one leaves the store as it was. */
  void add(Chunk chunk, long offset, long sizeBytes, long uncompressedBytes) {
    Tuid id = chunk.id();
    if (chunks.contains(id)) {
      return;
    }
    ChunkSchema schema = chunk.schema();
    summarizer.addProperties(chunk);
    int position =
        chunks.add(
            id,
            schema.entity(),
            schema.isStatic(),
            chunk.rows(),
            offset,
            sizeBytes,
            uncompressedBytes);
    for (ChunkSchema.Placed component : schema.components()) {
      addColumn(component.column());
      if (chunk.hasValues(component)) {
        filledColumns.add(component.column().name());
      }
      if (schema.isStatic()) {
        staticColumns.add(component.column().name());
        coverage(new CoverageKey(null, component.column().component())).addChunks(position);
      }
    }
    for (ChunkSchema.Placed index : schema.indexes()) {
      addColumn(index.column());
      cover(position, chunk, index);
    }
  }

  Recording finish(StoreId store, boolean incomplete) {
    List<Column> flagged = new ArrayList<>();
    columns.forEach(
        (name, column) ->
            flagged.add(
                column.flagged(staticColumns.contains(name), !filledColumns.contains(name))));
    RecordingSchema schema = RecordingSchema.of(flagged);
    ChunkIndex index =
        chunks.build(
            new TreeMap<>(coverages).values().stream().map(Coverage.Builder::build).toList());
    return new Recording(store, schema, summarizer.summarize(schema, index), index, incomplete);
  }

  private void addColumn(Column column) {
    Column first =
        column.name().equals(Column.ROW_ID.name())
            ? Column.ROW_ID
            : columns.putIfAbsent(column.name(), column);
    if (first != null) {
      first.checkContinuedBy(column);
    }
  }

  private void cover(int position, Chunk chunk, ChunkSchema.Placed index) {
    String timeline = index.column().name();
    ArrayView times = chunk.array(index);
    Extent whole = Extent.of(times, times);
    if (whole.rows > 0) {
      coverage(new CoverageKey(timeline, null))
          .addChunks(position)
          .addStarts(whole.start)
          .addEnds(whole.end);
    }
    for (ChunkSchema.Placed component : chunk.schema().components()) {
      ArrayView values = chunk.array(component);
      Extent extent = values.hasMask() ? Extent.of(times, values) : whole;
      if (extent.rows > 0) {
        coverage(new CoverageKey(timeline, component.column().component()))
            .addChunks(position)
            .addStarts(extent.start)
            .addEnds(extent.end)
            .addRowCounts(extent.rows);
      }
    }
  }

  private Coverage.Builder coverage(CoverageKey key) {
    if (coverages.size() > MAX_COVERAGES) {
      throw new RrdException(
          "has more than %s pairs of a timeline and a component. Split it into smaller recordings."
              .formatted(MAX_COVERAGES));
    }
    return coverages.computeIfAbsent(key, CoverageKey::newCoverage);
  }

  /** The times of the rows that have a value. */
  private record Extent(long start, long end, int rows) {
    static Extent of(ArrayView times, ArrayView values) {
      long start = Long.MAX_VALUE;
      long end = Long.MIN_VALUE;
      int rows = 0;
      for (int row = 0; row < times.length(); row++) {
        if (!values.isMasked(row)) {
          // The lowest value is reserved for static data.
          long time = Math.max(times.getLong(row), Long.MIN_VALUE + 1);
          start = Math.min(start, time);
          end = Math.max(end, time);
          rows++;
        }
      }
      return new Extent(start, end, rows);
    }
  }
}
