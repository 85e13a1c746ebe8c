package io.sediment.tables;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import io.sediment.storage.ObjectReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.lance.fragment.DataFile;

/**
 * Copies a column's blobs out of the data files, where they lie as they are. Lance would make a
 * request for each; here neighbours share one.
 */
final class BlobCopier {
  private static final int PIECE_BYTES = 4 << 20;
  private static final int GAP_BYTES = 4096;

  /** A blob's place in its file, and where it goes. */
  private record Span(long start, long end, long target) {}

  private final Snapshot table;
  private final int field;
  private final ArrowBuf into;
  private final List<Span> run = new ArrayList<>();
  private int fragment;

  BlobCopier(Snapshot table, String column, ArrowBuf into) {
    this.table = table;
    this.field = table.columns().id(column);
    this.into = into;
  }

  /** Of the row at that position in the table. The bytes may wait for {@link #flush}. */
  void copy(long position, long start, long sizeBytes, long target) {
    int index = table.layout().indexAt(position);
    long gap = run.isEmpty() ? 0 : start - run.get(run.size() - 1).end();
    if (index != fragment || gap < 0 || gap > GAP_BYTES) {
      flush();
    }
    fragment = index;
    run.add(new Span(start, start + sizeBytes, target));
  }

  void flush() {
    if (run.isEmpty()) {
      return;
    }
    long start = run.get(0).start();
    long end = run.get(run.size() - 1).end();
    ByteBuffer piece = ByteBuffer.allocate((int) Math.min(PIECE_BYTES, end - start));
    try (ObjectReader file = open(end)) {
      for (long at = start; at < end; at += piece.limit()) {
        file.read(at, piece.clear().limit((int) Math.min(PIECE_BYTES, end - at)));
        for (Span span : run) {
          long from = Math.max(at, span.start());
          long length = Math.min(at + piece.limit(), span.end()) - from;
          if (length > 0) {
            long target = span.target() + from - span.start();
            into.setBytes(target, piece.array(), (int) (from - at), length);
          }
        }
      }
    }
    run.clear();
  }

  private ObjectReader open(long leastBytes) {
    DataFile file =
        table.layout().fragments().get(fragment).getFiles().stream()
            .filter(each -> Ints.contains(each.getFields(), field))
            .findFirst()
            .orElseThrow();
    TableFolder folder = table.folder();
    long sizeBytes = requireNonNullElse(file.getFileSizeBytes(), leastBytes);
    return folder.lance().store().open(folder.file("data/" + file.getPath()), sizeBytes, null);
  }
}
