package io.sediment.query.dataset;

import com.google.common.collect.Maps;
import io.sediment.datasets.ChunkSketch;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Which chunks of a dataset an earlier segment has too, as far as the layers' sketches tell.
 *
 * @param copies the layers that share temporal chunks, and so may share any
 * @param staticOwners the first segment of each static chunk that several have, by its mark
 */
public record SharedChunks(Set<Long> copies, Map<Long, String> staticOwners) {
  static SharedChunks among(Collection<Segment> segments) {
    Map<Long, String> owners = Maps.newHashMapWithExpectedSize(8 * segments.size());
    var shared = new SharedChunks(new HashSet<>(), new HashMap<>());
    for (Segment segment : segments) {
      for (StoredLayer layer : segment.layers()) {
        for (Long mark : layer.layer().getChunkSketch()) {
          String owner = owners.putIfAbsent(mark, segment.id());
          if (owner == null || owner.equals(segment.id())) {
            continue;
          }
          if (ChunkSketch.isStatic(mark)) {
            shared.staticOwners.put(mark, owner);
          } else {
            shared.copies.add(layer.id());
          }
        }
      }
    }
    return shared;
  }

  public boolean isBorrowed(StoredLayer layer, long mark) {
    String owner = staticOwners.get(mark);
    return copies.contains(layer.id())
        || (owner != null && !owner.equals(layer.layer().getSegment()));
  }
}
