package io.sediment.query.chunk;

import io.sediment.datasets.FileRange;
import io.sediment.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A reply made of a few framing bytes and long stretches of files. It goes out in slabs, each read
 * straight into place and checked before it is sent, so a chunk of any size takes two slabs of
 * memory.
 */
final class SplicedReply {
  private static final int LOCAL_SLAB_BYTES = 512 << 10;

  /** An object store is read with many requests at once, which takes a wider slab. */
  private static final int REMOTE_SLAB_BYTES = 2 << 20;

  /** Bounds what the gaps between small chunks add to one slab's reads. */
  private static final int MAX_RANGES = 256;

  /** A slab comes back only once it has surely left. After a failure, the collector gets it. */
  private static final BlockingQueue<ByteBuffer> SPARE = new ArrayBlockingQueue<>(32);

  private final ObjectStore store;
  private final BiConsumer<ByteBuffer, Runnable> sender;
  private final boolean remote;
  private final List<FileRange> unread = new ArrayList<>();
  private @Nullable ByteBuffer slab;

  /** The sender takes a slab, and what to run once that has left. */
  SplicedReply(ObjectStore store, BiConsumer<ByteBuffer, Runnable> sender, boolean remote) {
    this.store = store;
    this.sender = sender;
    this.remote = remote;
  }

  void put(byte[] bytes) {
    for (int done = 0; done < bytes.length; ) {
      ByteBuffer space = reserve(bytes.length - done);
      space.put(bytes, done, space.capacity());
      done += space.capacity();
    }
  }

  void copy(ChunkRef chunk) {
    for (long done = 0; done < chunk.sizeBytes(); ) {
      ByteBuffer space = reserve(chunk.sizeBytes() - done);
      unread.add(new FileRange(chunk.layer().file(), chunk.offset() + done, space));
      done += space.capacity();
    }
  }

  void flush() {
    ByteBuffer full = slab;
    if (full == null) {
      return;
    }
    slab = null;
    FileRanges.read(store, unread);
    unread.clear();
    sender.accept(
        full.flip(),
        () -> {
          if (!remote) {
            SPARE.offer(full.clear());
          }
        });
  }

  /** Takes as many of the wanted bytes as the slab has left, which is at least one. */
  private ByteBuffer reserve(long wanted) {
    if (slab != null && (!slab.hasRemaining() || unread.size() == MAX_RANGES)) {
      flush();
    }
    if (slab == null) {
      slab = remote ? ByteBuffer.allocate(REMOTE_SLAB_BYTES) : spare();
    }
    int length = (int) Math.min(wanted, slab.remaining());
    ByteBuffer space = slab.slice(slab.position(), length);
    slab.position(slab.position() + length);
    return space;
  }

  private static ByteBuffer spare() {
    ByteBuffer spare = SPARE.poll();
    return spare != null ? spare : ByteBuffer.allocateDirect(LOCAL_SLAB_BYTES);
  }
}
