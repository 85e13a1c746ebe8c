package io.sediment.rows;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * Decompresses LZ4 from one buffer's position into another's, or throws some unchecked exception.
 *
 * <p>It follows frames itself. Arrow's C++ writer links their blocks, which lz4-java refuses, and
 * Commons Compress reads them at under 100 MB/s.
 */
final class Lz4 {
  /** The "fastest" instance is the slow one in Java, under any class loader but the system's. */
  private static final LZ4SafeDecompressor NATIVE = LZ4Factory.nativeInstance().safeDecompressor();

  private static final int FRAME_MAGIC = 0x184D2204;
  private static final int HAS_DICTIONARY = 0x01;
  private static final int HAS_CONTENT_SIZE = 0x08;
  private static final int HAS_BLOCK_CHECKSUMS = 0x10;
  private static final int HAS_INDEPENDENT_BLOCKS = 0x20;
  private static final int WINDOW_BYTES = 64 << 10;
  private static final int MAX_BLOCK_BYTES = 4 << 20;
  private static final int MORE_LITERALS = 15;

  private Lz4() {}

  static void block(ByteBuffer from, ByteBuffer to) {
    int size =
        NATIVE.decompress(
            from, from.position(), from.remaining(), to, to.position(), to.remaining());
    to.position(to.position() + size);
  }

  static void frame(ByteBuffer from, ByteBuffer to) {
    checkArgument(from.order(LITTLE_ENDIAN).getInt() == FRAME_MAGIC);
    int flags = from.get();
    checkArgument((flags & HAS_DICTIONARY) == 0);
    take(from, (flags & HAS_CONTENT_SIZE) == 0 ? 2 : 2 + Long.BYTES);
    // A linked block costs a window however small it is, and honest writers fill theirs.
    int blocksLeft = 2 + to.remaining() / (WINDOW_BYTES / 16);
    for (int header = from.getInt(); header != 0; header = from.getInt()) {
      ByteBuffer block = take(from, header & Integer.MAX_VALUE);
      checkArgument(block.remaining() <= MAX_BLOCK_BYTES && blocksLeft-- > 0);
      if (header < 0) { // It is stored as it is.
        to.put(block);
      } else if ((flags & HAS_INDEPENDENT_BLOCKS) != 0 || to.position() == 0) {
        block(block, to);
      } else {
        linkedBlock(block, to);
      }
      take(from, (flags & HAS_BLOCK_CHECKSUMS) == 0 ? 0 : Integer.BYTES);
    }
  }

  /** Makes a block stand alone, by adding the output it may refer to before its first literals. */
  private static void linkedBlock(ByteBuffer block, ByteBuffer to) {
    int window = Math.min(to.position(), WINDOW_BYTES);
    int token = block.get() & 0xff;
    int literals = token >>> 4;
    for (boolean more = literals == MORE_LITERALS; more; ) {
      int part = block.get() & 0xff;
      literals += part;
      more = part == 0xff;
    }
    literals += window;
    ByteBuffer whole = ByteBuffer.allocate(2 + literals / 0xff + window + block.remaining());
    whole.put((byte) (Math.min(literals, MORE_LITERALS) << 4 | (token & 0x0f)));
    for (int rest = literals - MORE_LITERALS; rest >= 0; rest -= 0xff) {
      whole.put((byte) Math.min(rest, 0xff));
    }
    to.position(to.position() - window);
    block(whole.put(to.slice(to.position(), window)).put(block).flip(), to);
  }

  private static ByteBuffer take(ByteBuffer from, int length) {
    ByteBuffer taken = from.slice(from.position(), length);
    from.position(from.position() + length);
    return taken;
  }
}
