package io.sediment.datasets;

import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Coverage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Picks the chunks of one layer that a query needs. Static chunks are always among them. */
public sealed interface ChunkFilter {
  /** Sets the positions of the wanted temporal chunks, out of those of the wanted entities. */
  void addTemporal(ChunkIndex index, BitSet candidates, BitSet selected);

  default BitSet select(ChunkIndex index, Predicate<String> wantsEntity) {
    var entities = new BitSet();
    for (int entity = 0; entity < index.getEntityPathsCount(); entity++) {
      entities.set(entity, wantsEntity.test(index.getEntityPaths(entity)));
    }
    var candidates = new BitSet();
    var selected = new BitSet();
    for (int chunk = 0; chunk < index.getEntitiesCount(); chunk++) {
      if (entities.get(index.getEntities(chunk))) {
        (index.getIsStatic(chunk) ? selected : candidates).set(chunk);
      }
    }
    if (!candidates.isEmpty()) {
      addTemporal(index, candidates, selected);
    }
    return selected;
  }

  record StaticOnly() implements ChunkFilter {
    @Override
    public void addTemporal(ChunkIndex index, BitSet candidates, BitSet selected) {}
  }

  record Everything() implements ChunkFilter {
    @Override
    public void addTemporal(ChunkIndex index, BitSet candidates, BitSet selected) {
      selected.or(candidates);
    }
  }

  /** The chunks with data at these times and, with fill, those that may hold the latest value. */
  record At(String timeline, Times times, boolean fill) implements ChunkFilter {
    @Override
    public void addTemporal(ChunkIndex index, BitSet candidates, BitSet selected) {
      for (Coverage coverage : index.getCoveragesList()) {
        // By component, as on Rerun's server: a chunk with only nulls at these times could add
        // rows.
        if (!coverage.hasComponent()
            || !coverage.hasTimeline()
            || !coverage.getTimeline().equals(timeline)) {
          continue;
        }
        if (fill) {
          rowsByEntity(index, coverage, candidates)
              .forEach(rows -> addLatest(coverage, rows, selected));
        } else {
          addOverlapping(coverage, candidates, selected);
        }
      }
    }

    private void addOverlapping(Coverage coverage, BitSet candidates, BitSet selected) {
      for (int row = 0; row < coverage.getChunksCount(); row++) {
        if (candidates.get(coverage.getChunks(row))
            && times.anyWithin(coverage.getStarts(row), coverage.getEnds(row))) {
          selected.set(coverage.getChunks(row));
        }
      }
    }

    private static Collection<List<Integer>> rowsByEntity(
        ChunkIndex index, Coverage coverage, BitSet candidates) {
      var rows = new HashMap<Integer, List<Integer>>();
      for (int row = 0; row < coverage.getChunksCount(); row++) {
        int chunk = coverage.getChunks(row);
        if (candidates.get(chunk)) {
          rows.computeIfAbsent(index.getEntities(chunk), entity -> new ArrayList<>()).add(row);
        }
      }
      return rows.values();
    }

    /**
     * A column surely has a value at each start and end of its chunks. So a chunk may hold the
     * latest value from its own start until the first such time after its end.
     */
    private void addLatest(Coverage coverage, List<Integer> rows, BitSet selected) {
      var known = new TreeSet<Long>();
      for (int row : rows) {
        known.add(coverage.getStarts(row));
        known.add(coverage.getEnds(row));
      }
      for (int row : rows) {
        Long next = known.higher(coverage.getEnds(row));
        if (times.anyWithin(coverage.getStarts(row), next == null ? Long.MAX_VALUE : next - 1)) {
          selected.set(coverage.getChunks(row));
        }
      }
    }
  }
}
