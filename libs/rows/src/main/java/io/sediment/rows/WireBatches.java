package io.sediment.rows;

import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.Compression;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Exception;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** Takes the IPC stream out of one of Rerun's messages, where it is plain or one LZ4 block. */
final class WireBatches {
  private static final int MAX_LZ4_RATIO = 255;
  private static final int ARROW_IPC = 1;

  private WireBatches() {}

  /** Copies it once, off the heap, which also aligns its buffers. The caller closes the result. */
  static ArrowBuf unpack(ArrowBatch batch, BufferAllocator allocator) {
    boolean compressed = batch.getCompression() == Compression.COMPRESSION_LZ4;
    if (batch.getEncoder() != ARROW_IPC || batch.getCompression() == Compression.UNRECOGNIZED) {
      throw IpcReader.malformed("it has an unknown encoding or compression");
    }
    ByteBuffer stored = batch.getIpc().asReadOnlyByteBuffer();
    long size = compressed ? batch.getUncompressedBytes() : stored.remaining();
    if (size <= 0 || size > (long) stored.remaining() * MAX_LZ4_RATIO) {
      throw IpcReader.malformed("it is empty, or states an impossible size");
    }
    if (size > Scope.MAX_BYTES) {
      throw IpcReader.tooLarge();
    }
    ArrowBuf stream = allocator.buffer(size).slice(0, size);
    try {
      ByteBuffer target = stream.nioBuffer(0, (int) size);
      if (compressed) {
        Lz4.block(stored, target);
      } else {
        target.put(stored);
      }
      if (target.hasRemaining()) {
        throw IpcReader.malformed("it is shorter than it states");
      }
      return stream;
    } catch (RuntimeException e) {
      stream.close();
      throw e instanceof LZ4Exception ? IpcReader.malformed("it is not valid LZ4") : e;
    }
  }
}
