package io.sediment.query.chunk;

import io.sediment.platform.concurrent.Threads;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.schemas.log.FileReference;
import io.sediment.storage.ObjectReader;
import io.sediment.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Bytes of a layer's file, and the buffer that they are to fill. */
record FileRange(IndexedLayer layer, long offset, ByteBuffer target) {
  /** Reading through a gap this wide costs less than another request to an object store. */
  private static final int MAX_GAP_BYTES = 64 << 10;

  /** Fills the buffers, or fails naming a file that has changed since it was registered. */
  static void read(ObjectStore store, List<FileRange> ranges) {
    var runs = new ArrayList<List<FileRange>>();
    FileRange previous = null;
    for (FileRange range : ranges) {
      if (previous == null || !previous.sharesReadWith(range)) {
        runs.add(new ArrayList<>());
      }
      runs.get(runs.size() - 1).add(range);
      previous = range;
    }
    boolean remote = ranges.stream().anyMatch(FileRange::isRemote);
    Threads.map(runs, remote ? Threads.REMOTE_PARALLELISM : 1, run -> readRun(store, run));
  }

  private boolean isRemote() {
    return layer.url().isRemote();
  }

  private long end() {
    return offset + target.capacity();
  }

  private boolean sharesReadWith(FileRange next) {
    return layer.stored().id() == next.layer.stored().id()
        && (!isRemote() || (next.offset >= end() && next.offset - end() <= MAX_GAP_BYTES));
  }

  private static List<FileRange> readRun(ObjectStore store, List<FileRange> run) {
    FileRange first = run.get(0);
    FileReference file = first.layer.layer().getFile();
    try (ObjectReader reader =
        store.open(first.layer.url(), file.getSizeBytes(), file.getStamp())) {
      if (first.isRemote() && run.size() > 1) {
        var whole = ByteBuffer.allocate((int) (run.get(run.size() - 1).end() - first.offset));
        reader.read(first.offset, whole);
        run.forEach(
            range ->
                range.target.put(
                    whole.array(), (int) (range.offset - first.offset), range.target.capacity()));
      } else {
        run.forEach(range -> reader.read(range.offset, range.target));
      }
    }
    return run;
  }
}
