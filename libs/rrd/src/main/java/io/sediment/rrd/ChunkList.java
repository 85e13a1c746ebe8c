package io.sediment.rrd;

import com.google.protobuf.UnsafeByteOperations;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Coverage;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds the lists of a chunk index that run by chunk. */
final class ChunkList {
  private final ChunkIndex.Builder index = ChunkIndex.newBuilder();
  private final Set<Tuid> ids = new LinkedHashSet<>();
  private final Map<EntityPath, Integer> entities = new HashMap<>();

  boolean contains(Tuid id) {
    return ids.contains(id);
  }

  /** Adds a chunk whose id is new, and returns its position. */
  int add(
      Tuid id,
      EntityPath entity,
      boolean isStatic,
      long rows,
      long offset,
      long sizeBytes,
      long uncompressedBytes) {
    Integer known = entities.putIfAbsent(entity, entities.size());
    if (known == null) {
      index.addEntityPaths(entity.toString());
    }
    index
        .addEntities(known == null ? entities.size() - 1 : known)
        .addIsStatic(isStatic)
        .addRowCounts(rows)
        .addOffsets(offset)
        .addSizes(sizeBytes)
        .addUncompressedSizes(uncompressedBytes);
    ids.add(id);
    return ids.size() - 1;
  }

  ChunkIndex build(List<Coverage> coverages) {
    ByteBuffer bytes = ByteBuffer.allocate(ids.size() * Tuid.BYTES);
    for (Tuid id : ids) {
      bytes.putLong(id.nanos()).putLong(id.counter());
    }
    return index
        .setIds(UnsafeByteOperations.unsafeWrap(bytes.array()))
        .addAllCoverages(coverages)
        .build();
  }
}
