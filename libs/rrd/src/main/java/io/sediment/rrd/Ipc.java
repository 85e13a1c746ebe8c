package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.primitives.Bytes;
import com.google.protobuf.UnsafeByteOperations;
import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads and writes the Arrow IPC streams that Rerun's messages carry. */
public final class Ipc {
  public static final BufferAllocator ALLOCATOR = new RootAllocator();

  private static final byte[] END_OF_STREAM = {-1, -1, -1, -1, 0, 0, 0, 0};

  private Ipc() {}

  /** A stream with no batch. Dictionaries are numbered afresh, as readers want distinct ids. */
  public static byte[] writeSchema(Schema schema) {
    AtomicInteger ids = new AtomicInteger();
    return Bytes.concat(message(withDictionaryIds(schema, ids::getAndIncrement)), END_OF_STREAM);
  }

  /**
   * Reads the schema of a stream, with all dictionary ids set to 0.
   *
   * @throws RrdException if it is malformed
   */
  public static Schema readSchema(ByteBuffer stream) {
    return withDictionaryIds(readSchemaWithIds(stream), () -> 0);
  }

  /** As {@link #readSchema}, but with the ids that the stream's dictionaries have. */
  public static Schema readSchemaWithIds(ByteBuffer stream) {
    return SchemaMessage.startOf(stream.slice().order(LITTLE_ENDIAN)).decode();
  }

  /**
   * A stream of one batch, without dictionaries. Sets the vectors' lengths, and leaves them open.
   */
  public static byte[] write(Schema schema, List<FieldVector> vectors, int rows) {
    VectorSchemaRoot root = new VectorSchemaRoot(schema, vectors, rows);
    root.setRowCount(rows);
    try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
      byte[] head = message(schema);
      ByteArrayOutputStream bytes =
          new ByteArrayOutputStream(Math.toIntExact(2L * head.length + batch.computeBodyLength()));
      bytes.writeBytes(head);
      MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), batch);
      bytes.writeBytes(END_OF_STREAM);
      return bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Wraps a stream, uncompressed. The array is shared, and must not change afterwards. */
  public static ArrowBatch toBatch(byte[] ipc) {
    return ArrowBatch.newBuilder()
        .setEncoder(1)
        .setIpc(UnsafeByteOperations.unsafeWrap(ipc))
        .setCompression(Compression.COMPRESSION_NONE)
        .setUncompressedBytes(ipc.length)
        .build();
  }

  /**
   * Decompresses a stream and finds its first batch.
   *
   * @throws RrdException if it is malformed
   */
  public static IpcBatch read(ArrowBatch batch) {
    return Payload.of(batch)
        .read(
            stream ->
                BatchDecoder.decode(stream, SchemaMessage.startOf(stream).decode().getFields()));
  }

  /** The framed schema message alone, with dictionary ids as they are. */
  static byte[] message(Schema schema) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), schema);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static Schema withDictionaryIds(Schema schema, IntSupplier ids) {
    return new Schema(
        schema.getFields().stream().map(field -> Fields.withDictionaryIds(field, ids)).toList(),
        schema.getCustomMetadata());
  }
}
