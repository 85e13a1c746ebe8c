package io.sediment.dataframes;

import com.google.common.collect.Iterables;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Coverage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Works out from the layers' indexes which chunks of one segment a dataframe needs, and when. */
final class SegmentPlan {
  /** No chunk has rows without an index, yet the one row of static data needs a place. */
  private static final long[] ONE_ROW = {0};

  private final Reading reading;
  private final FrameQuery query;
  private final String segment;
  private final List<PlannedChunk> chunks = new ArrayList<>();

  /** The view's components that the segment has, on whatever timeline. */
  private final Map<Integer, Series> columns = new HashMap<>();

  private final IdentityHashMap<View.Entity, Series> clears = new IdentityHashMap<>(2);
  private long firstTime = Long.MAX_VALUE;
  private long lastTime = Long.MIN_VALUE;

  SegmentPlan(Reading reading, DatasetSource.Segment segment) {
    this.reading = reading;
    this.query = reading.query();
    this.segment = segment.id();
    segment.layers().forEach(this::survey);
  }

  Iterator<Piece> windows(DatasetSource source) {
    long[] given = givenRows();
    if (given != null && given.length == 0) {
      return Collections.emptyIterator();
    }
    assignUses(given == null);
    long from = given == null ? reading.from() : given[0];
    long to = given == null ? reading.to() : given[given.length - 1];
    chunks.removeIf(
        chunk ->
            chunk.uses().isEmpty()
                || !(given == null ? chunk.matters(from, to) : chunk.matters(given)));
    if (from > to || (given == null && chunks.stream().allMatch(PlannedChunk::isStatic))) {
      return Collections.emptyIterator();
    }
    StaticChunks.dropOverwritten(chunks, source);
    List<PlannedChunk> unread = RedundantChunks.takeFrom(chunks, reading);
    return Windows.of(new Window(reading, segment, from, to, given, chunks, unread));
  }

  /** Null if the data decides which rows there are. */
  private long @Nullable [] givenRows() {
    if (query.index() == null) {
      return chunks.isEmpty() ? new long[0] : ONE_ROW;
    }
    IndexValues values = query.indexValues();
    return values == null
        ? null
        : Ascending.between(values.in(segment, firstTime, lastTime), reading.from(), reading.to());
  }

  private void survey(DatasetSource.Layer layer) {
    ChunkIndex index = layer.chunks();
    var entities = new View.Entity[index.getEntityPathsCount()];
    Arrays.setAll(entities, entity -> reading.view().entity(index.getEntityPaths(entity)));
    var planned = new PlannedChunk[index.getEntitiesCount()];
    for (Coverage coverage : index.getCoveragesList()) {
      boolean isOnIndex = coverage.hasTimeline() && coverage.getTimeline().equals(query.index());
      if (!coverage.hasComponent()) {
        for (int i = 0; isOnIndex && i < coverage.getChunksCount(); i++) {
          firstTime = Math.min(firstTime, coverage.getStarts(i));
          lastTime = Math.max(lastTime, coverage.getEnds(i));
        }
        continue;
      }
      String component = coverage.getComponent().getName();
      for (int i = 0; i < coverage.getChunksCount(); i++) {
        int chunk = coverage.getChunks(i);
        Series series = seriesOf(entities[index.getEntities(chunk)], component);
        if (series != null && !coverage.hasTimeline()) {
          series.addStatic(plan(layer, chunk, planned));
        } else if (series != null && isOnIndex) {
          series.add(
              new Series.Extent(
                  plan(layer, chunk, planned),
                  coverage.getStarts(i),
                  coverage.getEnds(i),
                  coverage.getRowCounts(i)));
        }
      }
    }
  }

  private @Nullable Series seriesOf(View.@Nullable Entity entity, String component) {
    Integer column = entity == null ? null : entity.columns().get(component);
    if (column == null) {
      return null;
    }
    return column == View.CLEARS
        ? clears.computeIfAbsent(entity, key -> new Series())
        : columns.computeIfAbsent(column, key -> new Series());
  }

  private PlannedChunk plan(DatasetSource.Layer layer, int chunk, PlannedChunk[] planned) {
    if (planned[chunk] == null) {
      planned[chunk] = new PlannedChunk(new ChunkAddress(layer, chunk));
      chunks.add(planned[chunk]);
    }
    return planned[chunk];
  }

  /** Where the data decides the rows, even the columns that are not read have a say in them. */
  private void assignUses(boolean dataDecidesRows) {
    IntPredicate counts = column -> dataDecidesRows || reading.needsCells(column);
    var hidden = new BitSet();
    var cleared = new BitSet();
    clears.forEach(
        (entity, series) -> {
          List<Integer> own = present(entity.columns().values(), counts);
          if (series.isStatic()) {
            own.forEach(hidden::set);
            series.useStatic(new Use(Sorbet.CLEAR, Use.Role.CLEARS, own));
            return;
          }
          List<Integer> below = present(entity.columnsBelow(), counts);
          Iterables.concat(own, below).forEach(cleared::set);
          useTemporal(series, new Use(Sorbet.CLEAR, Use.Role.CLEARS, own));
          useTemporal(series, new Use(Sorbet.CLEAR, Use.Role.CLEARS_BELOW, below));
        });
    columns.forEach(
        (column, series) -> {
          var use = new Use(reading.view().componentName(column), Use.Role.VALUES, List.of(column));
          if (!series.isStatic()) {
            if (counts.test(column) && !hidden.get(column)) {
              useTemporal(series, use);
              series.markGapless();
            }
          } else if (reading.shown().get(column)
              // A static cell keeps the times of a clear out of the other indexes.
              || (reading.showsOtherIndexes() && cleared.get(column))) {
            series.useStatic(use);
          }
        });
  }

  private List<Integer> present(Collection<Integer> candidates, IntPredicate counts) {
    return candidates.stream()
        .filter(column -> columns.containsKey(column) && counts.test(column))
        .toList();
  }

  private void useTemporal(Series series, Use use) {
    if (use.columns().isEmpty()) {
      return;
    }
    if (!query.fillLatestAt() || !reading.needsCells(use)) {
      series.useExactly(use);
    } else if (use.role() == Use.Role.CLEARS_BELOW) {
      series.useOnwards(use);
    } else {
      series.useLatest(use);
    }
  }
}
