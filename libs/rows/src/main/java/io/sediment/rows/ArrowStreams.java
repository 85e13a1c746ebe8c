package io.sediment.rows;

import com.google.common.collect.Sets;
import io.sediment.rrd.Ipc;
import io.sediment.schemas.rerun.ArrowBatch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Reads and writes Arrow's IPC format. What it reads is untrusted and goes on to native code, so
 * every batch is checked in full, and comes in its {@link Conform#plain} form. Malformed bytes are
 * a {@link DataException}, at once or as the rows are read.
 */
public final class ArrowStreams {
  private ArrowStreams() {}

  /** Reads the stream or the file format, to the end of the input, which closes with the rows. */
  public static Rows read(InputStream in, BufferAllocator allocator) {
    return read(new IpcInput.Streamed(in), allocator);
  }

  /** Reads one of Rerun's batches. The rows have a copy of its bytes, so they may outlive it. */
  public static Rows read(ArrowBatch batch, BufferAllocator allocator) {
    return read(new IpcInput.InMemory(WireBatches.unpack(batch, allocator)), allocator);
  }

  /**
   * Writes the stream format, and closes neither side. An output that is also a channel is given
   * the rows' own buffers.
   */
  public static void write(Rows rows, OutputStream out) {
    WriteChannel channel =
        new WriteChannel(out instanceof WritableByteChannel own ? own : Channels.newChannel(out));
    try {
      MessageSerializer.serialize(channel, rows.schema());
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        writeBatch(batch, channel);
      }
      ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a whole stream of one batch. The channel is given the batch's own buffers. */
  public static void write(Schema schema, VectorSchemaRoot batch, WritableByteChannel out) {
    WriteChannel channel = new WriteChannel(out);
    try {
      MessageSerializer.serialize(channel, schema);
      writeBatch(batch, channel);
      ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeBatch(VectorSchemaRoot batch, WriteChannel channel) throws IOException {
    try (ArrowRecordBatch whole = new VectorUnloader(batch).getRecordBatch()) {
      Set<ArrowBuf> needless = Sets.newIdentityHashSet();
      addFullBitmaps(batch.getFieldVectors(), whole.getNodes().iterator(), needless);
      List<ArrowBuf> buffers =
          whole.getBuffers().stream()
              .map(buffer -> needless.contains(buffer) ? Ipc.ALLOCATOR.getEmpty() : buffer)
              .toList();
      try (ArrowRecordBatch lean =
          new ArrowRecordBatch(
              whole.getLength(),
              whole.getNodes(),
              buffers,
              whole.getBodyCompression(),
              whole.getVariadicBufferCounts(),
              /* alignBuffers= */ true)) {
        MessageSerializer.serialize(channel, lean);
      }
    }
  }

  /** An array without nulls needs no bitmap, which would add an eighth to an image's bytes. */
  private static void addFullBitmaps(
      List<FieldVector> vectors, Iterator<ArrowFieldNode> nodes, Set<ArrowBuf> full) {
    for (FieldVector vector : vectors) {
      if (nodes.next().getNullCount() == 0 && vector instanceof BaseFixedWidthVector) {
        full.add(vector.getValidityBuffer());
      }
      addFullBitmaps(vector.getChildrenFromFields(), nodes, full);
    }
  }

  private static Rows read(IpcInput input, BufferAllocator allocator) {
    try {
      IpcReader reader = new IpcReader(input, allocator);
      return new Pieces(
          reader,
          Conform.plain(reader.schema()),
          (piece, firstRow, scope) -> TextCheck.checked(piece),
          Long.MAX_VALUE,
          allocator);
    } catch (RuntimeException e) {
      input.close();
      throw e;
    }
  }
}
