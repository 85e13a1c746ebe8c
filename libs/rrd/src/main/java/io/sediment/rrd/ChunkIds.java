package io.sediment.rrd;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.ChunkMessage;
import io.sediment.schemas.rerun.Compression;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;

/** Gives a stored chunk another id, as clients take chunks with equal ids to be the same. */
public final class ChunkIds {
  private ChunkIds() {}

  /**
   * Returns the {@code ChunkMessage} with the id in both of its places, uncompressed.
   *
   * @throws RrdException if the body is malformed
   */
  public static byte[] replace(ByteBuffer arrowMsgBody, Tuid id) {
    ChunkMessage message = Framing.parse(ChunkMessage.parser(), arrowMsgBody.slice(), "a chunk");
    ArrowBatch payload =
        ArrowBatch.newBuilder()
            .setEncoder(message.getEncoding())
            .setIpc(message.getPayload())
            .setCompressionValue(message.getCompressionValue())
            .setUncompressedBytes(message.getUncompressedBytes())
            .build();
    return Payload.of(payload)
        .read(
            stream -> {
              ByteString ipc = withId(stream, id);
              return message.toBuilder()
                  .setId(id.toWire())
                  .setCompression(Compression.COMPRESSION_NONE)
                  .setUncompressedBytes(ipc.size())
                  .setPayload(ipc)
                  .build()
                  .toByteArray();
            });
  }

  private static ByteString withId(ByteBuffer stream, Tuid id) {
    Schema schema = SchemaMessage.startOf(stream).decode();
    Map<String, String> metadata = new HashMap<>(schema.getCustomMetadata());
    if (Collections.disjoint(metadata.keySet(), ChunkSchema.ID_KEYS)) {
      throw RrdException.damaged("a chunk has no id");
    }
    // Every version reads an id without a prefix.
    ChunkSchema.ID_KEYS.forEach(key -> metadata.replace(key, id.toString()));
    int batches = SchemaMessage.framedLength(stream);
    return UnsafeByteOperations.unsafeWrap(Ipc.message(new Schema(schema.getFields(), metadata)))
        .concat(UnsafeByteOperations.unsafeWrap(stream.slice(batches, stream.limit() - batches)));
  }
}
