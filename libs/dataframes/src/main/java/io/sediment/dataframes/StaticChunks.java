package io.sediment.dataframes;

import static java.util.Comparator.comparing;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.sediment.rrd.Chunk;
import io.sediment.rrd.Tuid;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Only the newest static cell of a column counts, yet a recording may log one anew for each frame.
 * No index tells which is the newest, so such chunks are sifted before the rows are computed.
 */
final class StaticChunks {
  private record Newest(PlannedChunk chunk, Tuid rowId) {}

  private StaticChunks() {}

  static void dropOverwritten(List<PlannedChunk> chunks, DatasetSource source) {
    List<PlannedChunk> statics = chunks.stream().filter(PlannedChunk::isStatic).toList();
    if (Windows.heapBytes(statics) <= Windows.WINDOW_BYTES) {
      return;
    }
    Multiset<Use> uses = HashMultiset.create();
    statics.forEach(chunk -> uses.addAll(chunk.uses()));
    var overwritten = new HashSet<PlannedChunk>();
    var newest = new HashMap<Use, Newest>();
    for (PlannedChunk chunk : statics) {
      if (chunk.uses().stream().allMatch(use -> uses.count(use) > 1)) {
        overwritten.add(chunk);
        ChunkReader.read(
                source, List.of(chunk.address()), decoded -> newestIn(chunk, decoded.get(0)))
            .forEach(
                (use, found) ->
                    newest.merge(use, found, BinaryOperator.maxBy(comparing(Newest::rowId))));
      }
    }
    newest.values().forEach(winner -> overwritten.remove(winner.chunk));
    chunks.removeIf(overwritten::contains);
  }

  private static Map<Use, Newest> newestIn(PlannedChunk planned, Chunk chunk) {
    var newest = new HashMap<Use, Newest>();
    for (Part part : new LoadedChunk(planned, chunk, null).parts()) {
      int row = part.newestRow();
      if (row >= 0) {
        newest.put(part.use(), new Newest(planned, part.chunk().rowId(row)));
      }
    }
    return newest;
  }
}
