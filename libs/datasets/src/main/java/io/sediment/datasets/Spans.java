package io.sediment.datasets;

import io.sediment.schemas.log.Span;
import io.sediment.storage.ObjectReader;
import io.sediment.storage.ObjectStore;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.zip.CRC32C;

/** Writes and reads checked runs of bytes in Sediment's own objects. */
public final class Spans {
  /** Reading through a gap this wide costs less than another request. */
  private static final int MAX_GAP_BYTES = 256 << 10;

  private static final int MAX_READ_BYTES = 8 << 20;

  private Spans() {}

  public static Span of(long offset, byte[] content) {
    return new Span(offset, content.length, checksum(ByteBuffer.wrap(content)));
  }

  /** Groups items whose spans lie in one object into runs that are each worth one read. */
  public static <T> List<List<T>> runs(List<T> items, Function<T, Span> spanOf) {
    var sorted = new ArrayList<>(items);
    // By length too, since an empty span shares the offset of the next.
    sorted.sort(
        Comparator.comparing(
            spanOf, Comparator.comparingLong(Span::getOffset).thenComparingInt(Span::getLength)));
    var runs = new ArrayList<List<T>>();
    long start = 0;
    long end = 0;
    for (T item : sorted) {
      Span span = spanOf.apply(item);
      if (runs.isEmpty()
          || span.getOffset() - end > MAX_GAP_BYTES
          || end(span) - start > MAX_READ_BYTES) {
        runs.add(new ArrayList<>());
        start = span.getOffset();
      }
      runs.get(runs.size() - 1).add(item);
      end = end(span);
    }
    return runs;
  }

  /** Reads the ascending spans of one run, and checks each. */
  public static List<ByteBuffer> read(
      ObjectStore store, ObjectUrl url, long objectBytes, List<Span> run) {
    long start = run.get(0).getOffset();
    var bytes = ByteBuffer.allocate(Math.toIntExact(end(run.get(run.size() - 1)) - start));
    try (ObjectReader reader = store.open(url, objectBytes, null)) {
      reader.read(start, bytes);
    }
    bytes.clear();
    var contents = new ArrayList<ByteBuffer>(run.size());
    for (Span span : run) {
      ByteBuffer content = bytes.slice((int) (span.getOffset() - start), span.getLength());
      if (checksum(content.duplicate()) != span.getCrc32c()) {
        throw new StorageException(
            StorageException.Kind.CHANGED,
            "%s is damaged at byte %d. Restore it from a backup.".formatted(url, span.getOffset()));
      }
      contents.add(content);
    }
    return contents;
  }

  private static long end(Span span) {
    return span.getOffset() + span.getLength();
  }

  private static int checksum(ByteBuffer content) {
    var crc = new CRC32C();
    crc.update(content);
    return (int) crc.getValue();
  }
}
