package io.sediment.rows;

import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Rows made by changing the batches of a source. A few bytes can stand for very many, through a
 * dictionary or a column of nulls, so a batch that would grow too much goes on in pieces.
 */
final class Pieces implements Rows {
  private static final long BUDGET_BYTES = 256 << 20;

  /** Batches as structs of their columns, each valid until the next call. */
  interface Source extends AutoCloseable {
    Shape shape();

    @Nullable Array next();

    @Override
    void close();
  }

  interface Change {
    /** The piece is plain, and so is the result. */
    Array apply(Array piece, long firstRow, Scope scope);
  }

  static final Change NONE = (piece, firstRow, scope) -> piece;

  private final Source source;
  private final Shape plain;
  private final Schema schema;
  private final Change change;
  private final long maxBytes;
  private final BufferAllocator allocator;
  private @Nullable Array batch;
  private @Nullable VectorSchemaRoot piece;
  private int position;
  private long maxRows;
  private long rowsDone;

  Pieces(Source source, Schema schema, Change change, long maxBytes, BufferAllocator allocator) {
    this.source = source;
    this.plain = source.shape().plain();
    this.schema = schema;
    this.change = change;
    this.maxBytes = maxBytes;
    this.allocator = allocator;
  }

  static Source source(Rows rows) {
    Shape shape = Shape.of(rows.schema());
    return source(rows, shape, batch -> Vectors.view(shape, batch));
  }

  static Source source(Rows rows, Shape shape, Function<VectorSchemaRoot, Array> view) {
    return new Source() {
      @Override
      public Shape shape() {
        return shape;
      }

      @Override
      public @Nullable Array next() {
        VectorSchemaRoot batch = rows.next();
        return batch == null ? null : view.apply(batch);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    releasePiece();
    while (batch == null || position == batch.length()) {
      batch = null;
      batch = source.next();
      position = 0;
      maxRows = Integer.MAX_VALUE;
      if (batch == null) {
        return null;
      }
    }
    int count = (int) Math.min(maxRows, batch.length() - position);
    VectorSchemaRoot next = cut(batch, Sizes.rowsWithin(maxBytes, batch, position, count));
    piece = next;
    position += next.getRowCount();
    rowsDone += next.getRowCount();
    maxRows = Math.max(maxRows, 2L * next.getRowCount());
    return next;
  }

  @Override
  public void close() {
    releasePiece();
    batch = null;
    source.close();
  }

  private VectorSchemaRoot cut(Array from, int count) {
    try (Scope scope = new Scope(allocator, count == 1 ? Scope.MAX_BYTES : BUDGET_BYTES)) {
      Array slice = Slices.of(from, position, count, plain, scope);
      return Vectors.retain(schema, change.apply(slice, rowsDone, scope), scope);
    } catch (Scope.TooLarge e) {
      if (count == 1) {
        throw DataException.invalid(
            "Row %d needs more than 2 GiB of memory. Split its values over several rows.",
            rowsDone + 1);
      }
    }
    maxRows = count / 2;
    return cut(from, count / 2);
  }

  private void releasePiece() {
    if (piece != null) {
      piece.close();
      piece = null;
    }
  }
}
