package io.sediment.rows;

import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Gathers copies of rows into a batch, which has the {@link Conform#plain} form of the schema. */
public final class RowBuffer implements AutoCloseable {
  private final Shape shape;
  private final Schema plain;
  private final Scope scope;
  private ArrayBuilder rows;

  public RowBuffer(Schema schema, BufferAllocator allocator) {
    this.shape = Shape.of(schema);
    this.plain = Conform.plain(schema);
    this.scope = new Scope(allocator, Long.MAX_VALUE);
    this.rows = new ArrayBuilder(shape.plain(), scope);
  }

  /**
   * Copies rows from a batch whose columns have the schema's types, in its order.
   *
   * @throws DataException if a column outgrows Arrow's offsets; the buffer can then only be closed
   */
  public void append(VectorSchemaRoot from, int start, int count) {
    Objects.checkFromIndexSize(start, count, from.getRowCount());
    try {
      rows.append(Vectors.view(shape, from), start, count);
    } catch (Scope.TooLarge e) {
      throw DataException.invalid(
          "A column has more than 2 GiB of values in one batch. Use fewer rows at a time.");
    }
  }

  public int size() {
    return rows.length();
  }

  /** Hands over the rows, which the caller closes, and starts empty again. */
  public VectorSchemaRoot finish() {
    try (scope) {
      return Vectors.retain(plain, rows.build(), scope);
    } finally {
      rows = new ArrayBuilder(shape.plain(), scope);
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
