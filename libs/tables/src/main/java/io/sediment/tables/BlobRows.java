package io.sediment.tables;

import io.sediment.rows.Rows;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Rows in which each blob's descriptor is replaced by its bytes. */
final class BlobRows implements Rows {
  private static final long BATCH_BYTES = 8L << 20;

  /** Tells where in the table a row of the stored batch is. */
  @FunctionalInterface
  interface Positions {
    long of(VectorSchemaRoot batch, int row);
  }

  private final Snapshot table;
  private final Schema schema;
  private final Cursor stored;
  private final Positions positions;
  private final List<String> blobs;
  private final Cursor.Spare cut = new Cursor.Spare();
  private final Cursor.Spare fetched = new Cursor.Spare();

  BlobRows(Snapshot table, Schema schema, Rows stored, Positions positions) {
    this.table = table;
    this.schema = schema;
    this.stored = new Cursor(stored);
    this.positions = positions;
    this.blobs =
        schema.getFields().stream().map(Field::getName).filter(table.columns()::isBlob).toList();
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    if (stored.available() == 0) {
      return null;
    }
    VectorSchemaRoot batch = stored.batch();
    int start = stored.row();
    int count = 0;
    for (long bytes = 0; count < stored.buffered() && bytes < BATCH_BYTES; count++) {
      for (String blob : blobs) {
        bytes += Blob.size((StructVector) batch.getVector(blob), start + count);
      }
    }
    VectorSchemaRoot contents =
        fetched.hold(VectorSchemaRoot.create(table.columns().select(blobs), table.allocator()));
    for (String blob : blobs) {
      fetch(batch, start, count, (LargeVarBinaryVector) contents.getVector(blob));
    }
    contents.setRowCount(count);
    return Batches.join(schema, contents, stored.take(count, cut));
  }

  @Override
  public void close() {
    fetched.close();
    cut.close();
    stored.close();
  }

  private void fetch(VectorSchemaRoot batch, int start, int count, LargeVarBinaryVector into) {
    var descriptors = (StructVector) batch.getVector(into.getName());
    long total =
        IntStream.range(start, start + count).mapToLong(i -> Blob.size(descriptors, i)).sum();
    into.allocateNew(Math.max(1, total), count);
    var copier = new BlobCopier(table, into.getName(), into.getDataBuffer());
    long end = 0;
    for (int i = 0; i < count; i++) {
      int row = start + i;
      long size = Blob.size(descriptors, row);
      if (size > 0) {
        copier.copy(positions.of(batch, row), Blob.start(descriptors, row), size, end);
      }
      end += size;
      into.getOffsetBuffer().setLong((i + 1L) * Long.BYTES, end);
      if (!Blob.isNull(descriptors, row)) {
        into.setIndexDefined(i);
      }
    }
    copier.flush();
    into.setLastSet(count - 1);
  }
}
