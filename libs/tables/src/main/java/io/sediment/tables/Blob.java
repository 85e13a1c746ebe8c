package io.sediment.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.StructVector;
import org.lance.BlobFile;

/** One cell of a blob column, readable while its snapshot is open. */
public final class Blob {
  private static final int PIECE_BYTES = 4 << 20;

  private final Snapshot table;
  private final String column;
  private final long position;
  private final long sizeBytes;

  Blob(Snapshot table, String column, long position, long sizeBytes) {
    this.table = table;
    this.column = column;
    this.position = position;
    this.sizeBytes = sizeBytes;
  }

  /** In place of a blob, Lance's scans give where it is and how long. */
  static long size(StructVector descriptors, int row) {
    return descriptors.isNull(row) ? 0 : ((UInt8Vector) descriptors.getChild("size")).get(row);
  }

  /** In its data file. */
  static long start(StructVector descriptors, int row) {
    return ((UInt8Vector) descriptors.getChild("position")).get(row);
  }

  /**
   * Lance stores a null as an empty blob at a position other than 0, but shows it as null only if
   * the first batch written to that file had one.
   */
  static boolean isNull(StructVector descriptors, int row) {
    return descriptors.isNull(row) || (size(descriptors, row) == 0 && start(descriptors, row) != 0);
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  /** Reads only that range from storage, a piece at a time. */
  public void read(long offset, long length, Consumer<byte[]> pieces) {
    if (length == 0) {
      return;
    }
    TableFolder folder = table.folder();
    BlobFile file =
        folder.call(() -> table.dataset().takeBlobsByIndices(List.of(position), column)).get(0);
    try (file) {
      for (long done = 0; done < length; done += PIECE_BYTES) {
        long start = offset + done;
        int size = (int) Math.min(PIECE_BYTES, length - done);
        pieces.accept(folder.call(() -> file.readRange(start, size)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
