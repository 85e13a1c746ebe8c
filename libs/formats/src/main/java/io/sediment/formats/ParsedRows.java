package io.sediment.formats;

import io.sediment.formats.values.Json;
import io.sediment.formats.values.ValueReader;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.ErrorCode;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The records of a text file, in batches of bounded size. */
final class ParsedRows implements Rows {
  /** Columns, and in JSON also the keys nested in them. */
  static final int MAX_FIELDS = 10_000;

  private static final int BATCH_BYTES = 8 << 20;
  private static final int BATCH_ROWS = 65_536;
  private static final int FIRST_CAPACITY = 8;

  interface Source extends Closeable {
    /** Gives the next record to the readers. Returns its characters, or -1 after the last. */
    long read(int row, List<ValueReader> columns) throws IOException;
  }

  private final Schema schema;
  private final Source source;
  private final BufferAllocator allocator;
  private final long batchRows;
  private @Nullable VectorSchemaRoot batch;
  private boolean ended;

  ParsedRows(Schema schema, Source source, BufferAllocator allocator) {
    this.schema = schema;
    this.source = source;
    this.allocator = allocator;
    batchRows = Math.min(BATCH_ROWS, 1 + BATCH_BYTES / (1 + slotBytes(schema.getFields())));
  }

  static DataException tooManyFields() {
    return DataException.of(
        ErrorCode.TOO_LARGE,
        "The file has more than %,d columns and nested keys. Keep values out of the names, or"
            + " create the table first, with a map or text column for them.",
        MAX_FIELDS);
  }

  static DataException tooLong(long line) {
    return DataException.of(
        ErrorCode.TOO_LARGE,
        "The row on line %d has more than %,d characters. Send such rows as Arrow.",
        line,
        Json.MAX_ROW_CHARACTERS);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    release();
    if (ended) {
      return null;
    }
    VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator);
    batch = root;
    root.getFieldVectors().forEach(vector -> vector.setInitialCapacity(FIRST_CAPACITY));
    root.allocateNew();
    try {
      root.setRowCount(fill(root.getFieldVectors().stream().map(ValueReader::of).toList()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return root.getRowCount() == 0 ? null : root;
  }

  @Override
  public void close() {
    release();
    try {
      source.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private int fill(List<ValueReader> columns) throws IOException {
    int rows = 0;
    for (long characters = 0; rows < batchRows && characters < BATCH_BYTES; rows++) {
      long read = source.read(rows, columns);
      if (read < 0) {
        ended = true;
        break;
      }
      characters += read;
    }
    return rows;
  }

  private void release() {
    if (batch != null) {
      batch.close();
      batch = null;
    }
  }

  /** About what a row takes even if it is all null, and so has next to no text. */
  private static long slotBytes(List<Field> fields) {
    long bytes = 0;
    for (Field field : fields) {
      if (field.getType() instanceof ArrowType.FixedSizeList list) {
        bytes += list.getListSize() * slotBytes(field.getChildren());
      } else if (field.getType() instanceof ArrowType.FixedSizeBinary binary) {
        bytes += binary.getByteWidth();
      } else {
        bytes += Long.BYTES + slotBytes(field.getChildren());
      }
    }
    return bytes;
  }
}
