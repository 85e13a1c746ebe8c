package io.sediment.rows;

import static com.google.common.base.Preconditions.checkArgument;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/** Fits rows to a schema, where that loses nothing. */
public final class Conform {
  private Conform() {}

  /**
   * Rows with exactly the target's fields, which must be {@link #plain}. Columns are matched by
   * name, a nullable one may be missing, and types may widen.
   *
   * @throws DataException at once, after closing the rows, if their schema cannot fit; and from the
   *     result, for a value that does not
   */
  public static Rows to(Rows rows, Schema target, BufferAllocator allocator) {
    try {
      Shape shape = Shape.of(target);
      checkArgument(shape.isPlain(), "The target has dictionaries or views");
      Pieces.Source source = Pieces.source(rows);
      Cast cast = Casts.between(source.shape().plain(), shape, "");
      return new Pieces(
          source,
          target,
          (piece, firstRow, scope) -> cast.apply(piece, i -> firstRow + i, scope),
          Long.MAX_VALUE,
          allocator);
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  /** The schema with ordinary types for dictionaries, views, runs and other rare layouts. */
  public static Schema plain(Schema schema) {
    return new Schema(
        schema.getFields().stream().map(Shape::plain).toList(), schema.getCustomMetadata());
  }
}
