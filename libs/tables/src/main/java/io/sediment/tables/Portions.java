package io.sediment.tables;

import io.sediment.rows.Rows;
import io.sediment.rows.Sizes;
import io.sediment.rows.Streams;
import java.util.Iterator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Cuts one stream into consecutive ones of bounded size. Each must be read before the next. */
final class Portions implements Iterator<Rows>, AutoCloseable {
  private final Cursor source;
  private final Cursor.Spare spare = new Cursor.Spare();
  private final long maxRows;
  private final long maxBytes;

  Portions(Rows rows, long maxRows, long maxBytes) {
    this.source = new Cursor(rows);
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
  }

  /** Only the rows from an offset on, and no more than the limit. */
  static Rows window(Rows rows, long offset, long limit) {
    var portions = new Portions(rows, limit, Long.MAX_VALUE);
    return Streams.onClose(portions.portion(offset), portions::close);
  }

  @Override
  public boolean hasNext() {
    return source.available() > 0;
  }

  @Override
  public Rows next() {
    return portion(0);
  }

  @Override
  public void close() {
    spare.close();
    source.close();
  }

  private Rows portion(long skipped) {
    return new Rows() {
      private long toSkip = skipped;
      private long rows;
      private long bytes;

      @Override
      public Schema schema() {
        return source.schema();
      }

      @Override
      public @Nullable VectorSchemaRoot next() {
        while (toSkip > 0 && hasNext()) {
          int count = (int) Math.min(toSkip, source.buffered());
          source.skip(count);
          toSkip -= count;
        }
        if (rows >= maxRows || bytes >= maxBytes || !hasNext()) {
          return null;
        }
        VectorSchemaRoot batch = source.take(maxRows - rows, spare);
        rows += batch.getRowCount();
        bytes += Sizes.bytes(batch);
        return batch;
      }

      @Override
      public void close() {}
    };
  }
}
