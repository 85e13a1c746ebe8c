package io.sediment.query.chunk;

import com.google.protobuf.InvalidProtocolBufferException;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.schemas.rerun.DirectChunkKey;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * What a client hands back to fetch a chunk. It names a layer of the log and a place in that
 * layer's index, never a file, so no key can reach anything but a registered chunk.
 *
 * @param announced half of the id under which the chunk was announced. It tells whether that was a
 *     derived one, and makes a key of another catalog find nothing here.
 */
record ChunkKey(long layer, int chunk, long announced) {
  private static final int BYTES = 21;

  /**
   * No protobuf message starts with this byte, which tells our form from {@link DirectChunkKey}.
   */
  private static final byte MARK = 0;

  static ChunkKey parse(ByteBuffer key) {
    try {
      boolean wrapped = key.hasRemaining() && key.get(key.position()) != MARK;
      ByteBuffer bytes =
          wrapped ? DirectChunkKey.parseFrom(key).getOwnKey().asReadOnlyByteBuffer() : key.slice();
      if (bytes.remaining() == BYTES && bytes.get() == MARK) {
        return new ChunkKey(bytes.getLong(), bytes.getInt(), bytes.getLong());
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
        .putLong(announced)
        .array();
  }

  Optional<ChunkRef> resolveIn(IndexedLayer found) {
    if (chunk < 0 || chunk >= found.chunks().getSizesCount()) {
      return Optional.empty();
    }
    var ref = new ChunkRef(found, chunk, found.chunkId(chunk).counter() != announced);
    return ref.id().counter() == announced ? Optional.of(ref) : Optional.empty();
  }
}
