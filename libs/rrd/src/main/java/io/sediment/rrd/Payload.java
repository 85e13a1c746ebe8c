package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.Compression;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow IPC stream as Rerun stores it: plain, or as one LZ4 block.
 *
 * @param stored all of its bytes or, for {@link #schema}, the first ones
 * @param decodedBytes the heap that decoding takes, which is none if it is plain
 */
record Payload(ByteBuffer stored, boolean compressed, long decodedBytes) {
  /** The "fastest" instance is the slow one in Java, under any class loader but the system's. */
  private static final LZ4SafeDecompressor LZ4 = LZ4Factory.nativeInstance().safeDecompressor();

  private static final int MAX_LZ4_RATIO = 255;
  private static final int ARROW_IPC = 1;

  static Payload of(ArrowBatch batch) {
    ByteString ipc = batch.getIpc();
    // LZ4 is fast only on an array, which a ByteString does not lend.
    ByteBuffer stored =
        batch.getCompression() == Compression.COMPRESSION_LZ4
            ? ByteBuffer.wrap(ipc.toByteArray())
            : ipc.asReadOnlyByteBuffer().slice();
    return of(
        batch.getEncoder(),
        batch.getCompressionValue(),
        stored,
        ipc.size(),
        batch.getUncompressedBytes());
  }

  static Payload of(
      int encoding, int compression, ByteBuffer stored, long storedBytes, long statedBytes) {
    if (encoding != ARROW_IPC
        || compression < 0
        || compression > Compression.COMPRESSION_LZ4_VALUE) {
      throw RrdException.damaged("a payload has an unknown encoding or compression");
    }
    boolean compressed = compression == Compression.COMPRESSION_LZ4_VALUE;
    if (compressed && (statedBytes < 0 || statedBytes > storedBytes * MAX_LZ4_RATIO)) {
      throw RrdException.damaged("a payload states an impossible size");
    }
    return new Payload(stored.order(LITTLE_ENDIAN), compressed, compressed ? statedBytes : 0);
  }

  long uncompressedBytes() {
    return compressed ? decodedBytes : stored.remaining();
  }

  /** Hands the whole stream to a reader, within the heap budget. */
  <T> T read(Function<ByteBuffer, T> reader) {
    return HeapBudget.DECODED.spend(
        decodedBytes, () -> reader.apply(compressed ? decompress(ByteBuffer::allocate) : stored));
  }

  /**
   * Decodes only the stream's first message. Null if that needs more stored bytes than are here.
   */
  @Nullable SchemaMessage schema() {
    ByteBuffer frame = prefix(SchemaMessage.FRAME_BYTES);
    if (frame == null) {
      return null;
    }
    ByteBuffer message = prefix(SchemaMessage.framedLength(frame));
    return message == null ? null : SchemaMessage.startOf(message);
  }

  private @Nullable ByteBuffer prefix(int length) {
    if (!compressed) {
      return length <= stored.remaining() ? stored : null;
    }
    if (length > decodedBytes) {
      throw RrdException.damaged("a schema is longer than its payload");
    }
    return HeapBudget.DECODED
        .spend(length, () -> Optional.ofNullable(Lz4Prefix.decode(stored, length)))
        .orElse(null);
  }

  /** The whole stream, within the caller's own budget. The allocator gives buffers with arrays. */
  ByteBuffer decode(IntFunction<ByteBuffer> allocator) {
    return compressed ? decompress(allocator) : stored;
  }

  private ByteBuffer decompress(IntFunction<ByteBuffer> allocator) {
    ByteBuffer decoded = allocator.apply((int) decodedBytes);
    try {
      int length = LZ4.decompress(stored, 0, stored.remaining(), decoded, 0, decoded.limit());
      if (length != decoded.limit()) {
        throw RrdException.damaged("a payload is shorter than it states");
      }
    } catch (LZ4Exception e) {
      throw RrdException.damaged("a payload is not valid LZ4", e);
    }
    return decoded.order(LITTLE_ENDIAN);
  }
}
