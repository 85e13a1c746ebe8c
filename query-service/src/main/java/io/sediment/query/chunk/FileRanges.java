package io.sediment.query.chunk;

import io.sediment.datasets.FileRange;
import io.sediment.datasets.RegisteredFile;
import io.sediment.platform.concurrent.Threads;
import io.sediment.storage.ObjectReader;
import io.sediment.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Reads ranges of layers' files, with few requests. */
public final class FileRanges {
  /** Reading through a gap this wide costs less than another request to an object store. */
  private static final int MAX_GAP_BYTES = 64 << 10;

  /** Ranges that share a request pass through one more buffer, as large as all of them. */
  private static final int MAX_SHARED_BYTES = 2 << 20;

  private FileRanges() {}

  /** Fills the buffers, or fails naming a file that has changed since it was registered. */
  public static void read(ObjectStore store, List<FileRange> ranges) {
    var runs = new ArrayList<List<FileRange>>();
    for (FileRange range : ranges) {
      if (runs.isEmpty() || !continues(last(runs), range)) {
        runs.add(new ArrayList<>());
      }
      last(runs).add(range);
    }
    boolean remote = ranges.stream().anyMatch(FileRanges::isRemote);
    Threads.map(runs, remote ? Threads.REMOTE_PARALLELISM : 1, run -> readRun(store, run));
  }

  private static <T> T last(List<T> items) {
    return items.get(items.size() - 1);
  }

  private static boolean isRemote(FileRange range) {
    return range.file().url().isRemote();
  }

  private static boolean continues(List<FileRange> run, FileRange next) {
    FileRange last = last(run);
    long gap = next.offset() - last.end();
    return last.file().equals(next.file())
        && (!isRemote(next)
            || (gap >= 0
                && gap <= MAX_GAP_BYTES
                && next.end() - run.get(0).offset() <= MAX_SHARED_BYTES));
  }

  private static List<FileRange> readRun(ObjectStore store, List<FileRange> run) {
    FileRange first = run.get(0);
    RegisteredFile file = first.file();
    try (ObjectReader reader = store.open(file.url(), file.sizeBytes(), file.stamp())) {
      if (isRemote(first) && run.size() > 1) {
        var whole = ByteBuffer.allocate((int) (last(run).end() - first.offset()));
        reader.read(first.offset(), whole);
        for (FileRange range : run) {
          int start = (int) (range.offset() - first.offset());
          range.target().put(whole.array(), start, range.target().capacity());
        }
      } else {
        run.forEach(range -> reader.read(range.offset(), range.target()));
      }
    }
    return run;
  }
}
