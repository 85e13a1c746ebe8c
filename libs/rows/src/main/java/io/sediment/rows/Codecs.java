package io.sediment.rows;

import static com.google.common.base.Preconditions.checkArgument;

import com.github.luben.zstd.Zstd;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** The compressions of a buffer in an IPC body. */
final class Codecs {
  private static final int BLOCK_BYTES = 64 << 10;

  private Codecs() {}

  /** Fills the target exactly, or throws some unchecked exception. */
  static void decompress(byte codec, ArrowBuf stored, ArrowBuf target) {
    ByteBuffer from = stored.nioBuffer(0, (int) stored.capacity());
    ByteBuffer to = target.nioBuffer(0, (int) target.capacity());
    switch (codec) {
      case CompressionType.ZSTD -> Zstd.decompress(to, from);
      case CompressionType.LZ4_FRAME -> lz4(from, to);
      default -> throw new IllegalArgumentException();
    }
    checkArgument(!to.hasRemaining());
  }

  /** Arrow's C++ writer links the blocks of a frame, which lz4-java cannot read. */
  private static void lz4(ByteBuffer from, ByteBuffer to) {
    byte[] block = new byte[Math.min(to.remaining(), BLOCK_BYTES)];
    try (InputStream in =
        new FramedLZ4CompressorInputStream(UnsafeByteOperations.unsafeWrap(from).newInput())) {
      for (int count; (count = in.read(block)) >= 0; ) {
        to.put(block, 0, count);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
