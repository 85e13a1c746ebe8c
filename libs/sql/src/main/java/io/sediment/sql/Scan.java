package io.sediment.sql;

import io.sediment.formats.duckdb.DuckTypes;
import io.sediment.formats.values.Recast;
import io.sediment.rows.Rows;
import io.sediment.rows.Sizes;
import io.sediment.sql.Plan.Need;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A source's rows as DuckDB pulls them. The source is not read unless DuckDB asks for a batch. */
final class Scan implements Rows {
  /** DuckDB refuses a stream with no column. */
  private static final Field NOTHING = Field.nullable("nothing", ArrowType.Null.INSTANCE);

  private final Source source;
  private final Need need;
  private final Result result;
  private final BufferAllocator allocator;
  private final List<Field> fields;
  private final Schema schema;

  private @Nullable Rows rows;
  private volatile long rowBytes;

  Scan(Source source, Need need, Result result, BufferAllocator allocator) {
    this.source = source;
    this.need = need;
    this.result = result;
    this.allocator = allocator;
    this.fields = need.columns().stream().map(source.schema().getFields()::get).toList();
    this.schema = fields.isEmpty() ? new Schema(List.of(NOTHING)) : readable(fields);
  }

  /** With names and types that DuckDB can take. */
  static Schema readable(List<Field> fields) {
    return DuckTypes.readable(new Schema(Names.forSql(fields)));
  }

  Need need() {
    return need;
  }

  /** The mean size of a row in the widest batch so far. */
  long rowBytes() {
    return rowBytes;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public synchronized @Nullable VectorSchemaRoot next() {
    try {
      VectorSchemaRoot batch;
      do {
        result.throwIfFailed();
        batch = opened().next();
      } while (batch != null && batch.getRowCount() == 0);
      if (batch == null) {
        return null;
      }
      int count = batch.getRowCount();
      if (fields.isEmpty()) {
        return new VectorSchemaRoot(schema, List.of(new NullVector(NOTHING, count)), count);
      }
      rowBytes = Math.max(rowBytes, Sizes.bytes(batch) / count);
      return batch;
    } catch (RuntimeException e) {
      // DuckDB would pass on only its text.
      result.fail(e);
      throw e;
    } catch (Error e) {
      result.fail(new IllegalStateException("A source could not be read.", e));
      throw e;
    }
  }

  /** DuckDB calls it from native code, which an exception would abort. See {@link #release}. */
  @Override
  public void close() {}

  synchronized void release() {
    if (rows != null) {
      rows.close();
    }
  }

  private Rows opened() {
    if (rows == null) {
      rows = source.scan(fields.stream().map(Field::getName).toList(), need.conditions());
      rows = Recast.to(rows, readable(fields), allocator);
    }
    return rows;
  }
}
