package io.sediment.rows;

import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Rows from parts that are open one at a time. */
final class Concatenation implements Rows {
  private final Schema schema;
  private final Iterator<Supplier<Rows>> parts;
  private @Nullable Rows part;

  Concatenation(Schema schema, Iterator<Supplier<Rows>> parts) {
    this.schema = schema;
    this.parts = parts;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    while (part != null || parts.hasNext()) {
      if (part == null) {
        part = parts.next().get();
      }
      VectorSchemaRoot batch = part.next();
      if (batch != null) {
        return batch;
      }
      close();
    }
    return null;
  }

  @Override
  public void close() {
    Rows open = part;
    part = null;
    if (open != null) {
      open.close();
    }
  }
}
