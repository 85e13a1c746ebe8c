package io.sediment.query.chunk;

import com.google.protobuf.InvalidProtocolBufferException;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.schemas.rerun.DirectChunkKey;
import java.nio.ByteBuffer;

/**
 * What a client hands back to fetch a chunk. It names a layer of the log and a place in that
 * layer's index, never a file, so no key can reach anything but a registered chunk.
 *
 * @param check part of the chunk's id, so that a key of another catalog finds nothing here
 * @param renamed whether the chunk was announced under an id derived for its segment
 */
record ChunkKey(long layer, int chunk, long check, boolean renamed) {
  private static final int BYTES = 22;

  /**
   * No protobuf message starts with this byte, which tells our form from {@link DirectChunkKey}.
   */
  private static final byte MARK = 0;

  static ChunkKey of(IndexedLayer layer, int chunk, boolean renamed) {
    return new ChunkKey(layer.stored().id(), chunk, layer.chunkId(chunk).counter(), renamed);
  }

  static ChunkKey parse(ByteBuffer key) {
    try {
      boolean wrapped = key.hasRemaining() && key.get(key.position()) != MARK;
      ByteBuffer bytes =
          wrapped ? DirectChunkKey.parseFrom(key).getOwnKey().asReadOnlyByteBuffer() : key.slice();
      if (bytes.remaining() == BYTES && bytes.get() == MARK) {
        return new ChunkKey(bytes.getLong(), bytes.getInt(), bytes.getLong(), bytes.get() != 0);
      }
    } catch (InvalidProtocolBufferException e) {
      // Reported below, like any other bytes that are not a key.
    }
    throw CatalogException.invalid("A chunk key is not one that this server gave out.");
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(BYTES)
        .put(MARK)
        .putLong(layer)
        .putInt(chunk)
        .putLong(check)
        .put((byte) (renamed ? 1 : 0))
        .array();
  }

  boolean isIn(IndexedLayer found) {
    return chunk >= 0
        && chunk < found.chunks().getSizesCount()
        && found.chunkId(chunk).counter() == check;
  }
}
