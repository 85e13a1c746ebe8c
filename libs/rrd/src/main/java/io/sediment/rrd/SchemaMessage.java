package io.sediment.rrd;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The first message of an IPC stream, still encoded. Equal bytes make it a cheap cache key. */
final class SchemaMessage {
  /** A continuation marker and a length. */
  static final int FRAME_BYTES = 8;

  /** Decoded, a schema takes many times its size. */
  private static final long MAX_BYTES = HeapBudget.LIMIT_BYTES / 8;

  private static final int MAX_METADATA_ENTRIES = 256;

  private final byte[] bytes;

  private SchemaMessage(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Copies the message from index 0 of a little-endian stream. */
  static SchemaMessage startOf(ByteBuffer stream) {
    int length = framedLength(stream);
    if (length > stream.limit()) {
      throw RrdException.damaged("a schema is longer than its payload");
    }
    byte[] bytes = new byte[length - FRAME_BYTES];
    stream.get(FRAME_BYTES, bytes);
    return new SchemaMessage(bytes);
  }

  static int framedLength(ByteBuffer stream) {
    if (stream.limit() < FRAME_BYTES
        || stream.getInt(0) != MessageSerializer.IPC_CONTINUATION_TOKEN
        || stream.getInt(4) <= 0) {
      throw RrdException.damaged("a payload is not an Arrow stream");
    }
    if (stream.getInt(4) > MAX_BYTES) {
      throw RrdException.damaged(
          "a schema states a size of %s bytes, above the limit of %s"
              .formatted(stream.getInt(4), MAX_BYTES));
    }
    return FRAME_BYTES + stream.getInt(4);
  }

  /** Remembers what derives from the messages seen most, within a fixed number of their bytes. */
  static <T> LoadingCache<SchemaMessage, T> cache(Function<Schema, T> derivation) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(4 << 20)
        .weigher((SchemaMessage message, T derived) -> message.bytes.length)
        .build(message -> derivation.apply(message.decode()));
  }

  /** Keeps the dictionary ids that the rest of the stream uses. */
  Schema decode() {
    try {
      return new SchemaDecoder(bytes.length).decode(table());
    } catch (RuntimeException e) {
      throw malformed(e);
    }
  }

  /**
   * Overwrites the schema's metadata values, except those of the kept keys, so that messages which
   * differ only in them become equal.
   *
   * @return the former value of a wanted key, or null if there is none
   */
  @Nullable String blankMetadata(List<ByteBuffer> kept, List<ByteBuffer> wanted) {
    try {
      org.apache.arrow.flatbuf.Schema table = table();
      int entries = table.customMetadataLength();
      checkArgument(entries <= MAX_METADATA_ENTRIES);
      String found = null;
      for (int i = 0; i < entries; i++) {
        KeyValue entry = table.customMetadata(i);
        ByteBuffer key = entry.keyAsByteBuffer();
        ByteBuffer value = entry.valueAsByteBuffer();
        if (value != null && !kept.contains(key)) {
          if (wanted.contains(key)) {
            found = new String(bytes, value.position(), value.remaining(), UTF_8);
          }
          Arrays.fill(bytes, value.position(), value.limit(), (byte) ' ');
        }
      }
      return found;
    } catch (RuntimeException e) {
      throw malformed(e);
    }
  }

  private org.apache.arrow.flatbuf.Schema table() {
    Message message = Message.getRootAsMessage(ByteBuffer.wrap(bytes));
    checkArgument(message.headerType() == MessageHeader.Schema);
    return (org.apache.arrow.flatbuf.Schema) message.header(new org.apache.arrow.flatbuf.Schema());
  }

  /** Flatbuffers verifies nothing, so a bad offset surfaces as any unchecked exception. */
  private static RrdException malformed(RuntimeException cause) {
    return cause instanceof RrdException known
        ? known
        : RrdException.damaged("an Arrow schema is malformed", cause);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SchemaMessage message && Arrays.equals(bytes, message.bytes);
  }

  @Override
  public int hashCode() {
    return Hashing.farmHashFingerprint64().hashBytes(bytes).asInt();
  }
}
