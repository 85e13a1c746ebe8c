package io.sediment.tables;

import static java.util.Objects.requireNonNullElse;

import io.sediment.rows.Conform;
import io.sediment.rows.RowBuffer;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Batches made from other batches. */
final class Batches {
  private Batches() {}

  /** A stream of what the supplier gives until that is null. */
  static Rows from(Schema schema, Supplier<@Nullable VectorSchemaRoot> next, Runnable close) {
    return new Rows() {
      @Override
      public Schema schema() {
        return schema;
      }

      @Override
      public @Nullable VectorSchemaRoot next() {
        return next.get();
      }

      @Override
      public void close() {
        close.run();
      }
    };
  }

  /** The same rows, which closing leaves open. */
  static Rows borrow(Rows rows) {
    return from(rows.schema(), rows::next, () -> {});
  }

  static Rows map(Rows rows, Schema schema, UnaryOperator<VectorSchemaRoot> change) {
    return from(
        schema, () -> Optional.ofNullable(rows.next()).map(change).orElse(null), rows::close);
  }

  static List<String> names(Schema schema) {
    return schema.getFields().stream().map(Field::getName).toList();
  }

  /** One row, null in every column. */
  static VectorSchemaRoot nulls(Schema schema, BufferAllocator allocator) {
    Rows noColumns = Streams.of(new VectorSchemaRoot(List.<Field>of(), List.of(), 1));
    return collect(Conform.to(noColumns, schema, allocator), allocator);
  }

  /** Borrows each of the schema's columns from the first batch that has it. */
  static VectorSchemaRoot join(Schema schema, VectorSchemaRoot first, VectorSchemaRoot second) {
    List<FieldVector> vectors =
        schema.getFields().stream()
            .map(Field::getName)
            .map(name -> requireNonNullElse(first.getVector(name), second.getVector(name)))
            .toList();
    return new VectorSchemaRoot(schema, vectors, first.getRowCount());
  }

  /** Copies these rows, in this order. */
  static VectorSchemaRoot gather(VectorSchemaRoot from, int[] rows, BufferAllocator allocator) {
    try (var buffer = new RowBuffer(from.getSchema(), allocator)) {
      for (int start = 0, end; start < rows.length; start = end) {
        end = start + 1;
        while (end < rows.length && rows[end] == rows[end - 1] + 1) {
          end++;
        }
        buffer.append(from, rows[start], end - start);
      }
      return buffer.finish();
    }
  }

  /** Reads a small stream into one batch, and closes it. */
  static VectorSchemaRoot collect(Rows rows, BufferAllocator allocator) {
    try (rows;
        var buffer = new RowBuffer(rows.schema(), allocator)) {
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        buffer.append(batch, 0, batch.getRowCount());
      }
      return buffer.finish();
    }
  }
}
