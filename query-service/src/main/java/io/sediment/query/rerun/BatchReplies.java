package io.sediment.query.rerun;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.sediment.query.grpc.Call;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.RowBuffer;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.rrd.Ipc;
import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.BatchReply;
import io.sediment.schemas.rerun.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Streams rows as {@link BatchReply} messages, straight from Arrow's buffers. */
final class BatchReplies {
  /** The client decodes one message while the next arrives, and this much stays in its cache. */
  private static final long MESSAGE_BYTES = 4 << 20;

  private BatchReplies() {}

  /** Closes the rows. If there are none it sends an empty batch, which tells the schema. */
  static void send(Call call, Rows rows) {
    try (Rows pieces = Streams.rebatch(rows, MESSAGE_BYTES, Ipc.ALLOCATOR)) {
      Schema schema = pieces.schema();
      VectorSchemaRoot batch = pieces.next();
      if (batch == null) {
        try (var none = new RowBuffer(schema, Ipc.ALLOCATOR);
            VectorSchemaRoot empty = none.finish()) {
          send(call, schema, empty);
        }
      }
      for (; batch != null; batch = pieces.next()) {
        send(call, schema, batch);
      }
    }
  }

  private static void send(Call call, Schema schema, VectorSchemaRoot batch) {
    var stream = new Gathered();
    ArrowStreams.write(schema, batch, stream);
    stream.pieces.addFirst(ByteBuffer.wrap(head(stream.sizeBytes)));
    call.send(stream.pieces);
  }

  /** All of the message that precedes its IPC stream, which is made its last field. */
  private static byte[] head(long ipcBytes) {
    ArrowBatch rest =
        ArrowBatch.newBuilder()
            .setEncoder(1)
            .setCompression(Compression.COMPRESSION_NONE)
            .setUncompressedBytes(ipcBytes)
            .build();
    var head = new ByteArrayOutputStream();
    try {
      CodedOutputStream out = CodedOutputStream.newInstance(head, Long.SIZE);
      out.writeTag(BatchReply.BATCH_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
      out.writeUInt64NoTag(
          rest.getSerializedSize()
              + CodedOutputStream.computeUInt64Size(ArrowBatch.IPC_FIELD_NUMBER, ipcBytes)
              + ipcBytes);
      rest.writeTo(out);
      out.writeTag(ArrowBatch.IPC_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
      out.writeUInt64NoTag(ipcBytes);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return head.toByteArray();
  }

  /** Keeps what it is given, without copying the batch's buffers. */
  private static final class Gathered implements WritableByteChannel {
    final Deque<ByteBuffer> pieces = new ArrayDeque<>();
    long sizeBytes;

    @Override
    public int write(ByteBuffer bytes) {
      int count = bytes.remaining();
      // Arrow's writer reuses the arrays that it frames messages with.
      pieces.add(
          bytes.isDirect() ? bytes.slice() : ByteBuffer.allocate(count).put(bytes.slice()).flip());
      bytes.position(bytes.limit());
      sizeBytes += count;
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
