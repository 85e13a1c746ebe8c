package io.sediment.dataframes;

import static java.util.Objects.requireNonNullElseGet;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Memory for one job's chunks. Using it again saves clearing it, and most garbage collections. */
final class Scratch {
  private static final int SLAB_BYTES = 1 << 20;
  private static final BlockingQueue<byte[]> SPARE = new ArrayBlockingQueue<>(24);

  private final List<byte[]> slabs = new ArrayList<>();
  private ByteBuffer free = ByteBuffer.allocate(0);

  /** Its contents are left over from earlier use. */
  ByteBuffer take(int bytes) {
    if (bytes > SLAB_BYTES / 4) {
      return ByteBuffer.allocate(bytes);
    }
    if (bytes > free.remaining()) {
      byte[] slab = requireNonNullElseGet(SPARE.poll(), () -> new byte[SLAB_BYTES]);
      slabs.add(slab);
      free = ByteBuffer.wrap(slab);
    }
    ByteBuffer taken = free.slice(free.position(), bytes);
    free.position(free.position() + bytes);
    return taken;
  }

  /** Nothing that was taken may be used after this. */
  void recycle() {
    slabs.forEach(SPARE::offer);
  }
}
