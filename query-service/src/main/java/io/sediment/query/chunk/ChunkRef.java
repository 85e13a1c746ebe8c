package io.sediment.query.chunk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.rrd.Tuid;

/** One chunk of a layer, under the id that a client knows it by. */
record ChunkRef(IndexedLayer layer, int chunk, boolean renamed) {
  /**
   * The stock client keeps one row for each chunk id, so segments that share a chunk need their
   * own.
   */
  Tuid id() {
    Tuid id = layer.chunkId(chunk);
    if (!renamed) {
      return id;
    }
    long salt = Hashing.murmur3_128().hashString(layer.layer().getSegment(), UTF_8).asLong();
    return new Tuid(id.nanos(), id.counter() ^ salt);
  }

  ChunkKey key() {
    return new ChunkKey(layer.stored().id(), chunk, id().counter());
  }

  long offset() {
    return layer.chunks().getOffsets(chunk);
  }

  long sizeBytes() {
    return layer.chunks().getSizes(chunk);
  }

  /** Whether the file names another recording than the segment that it was registered as. */
  boolean isRelabelled() {
    return !layer.layer().getSegment().equals(layer.layer().getRecording());
  }
}
