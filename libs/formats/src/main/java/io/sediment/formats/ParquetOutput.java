package io.sediment.formats;

import com.google.common.base.Ascii;
import io.sediment.formats.duckdb.Database;
import io.sediment.formats.duckdb.DuckTypes;
import io.sediment.formats.values.Recast;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.rrd.Ipc;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Has DuckDB write Parquet to a temporary file, and sends that once it is whole. */
final class ParquetOutput {
  private static final long BATCH_BYTES = 16 << 20;

  /** Row groups can be bounded in bytes only if order is waived, but one thread keeps it. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "threads", "1",
          "preserve_insertion_order", "false",
          "memory_limit", ParquetInput.MEMORY_LIMIT);

  private ParquetOutput() {}

  static void write(Rows rows, OutputStream out) throws IOException {
    Schema written = DuckTypes.retyped(rows.schema(), ParquetOutput::writtenType);
    checkNames(written.getFields());
    try (Spool file = Spool.create()) {
      try (Database database = Database.open(SETTINGS, file.path());
          Statement statement = database.connection().createStatement()) {
        Rows bounded = Streams.rebatch(new Borrowed(rows), BATCH_BYTES, Ipc.ALLOCATOR);
        database.register("source", Recast.to(bounded, written, Ipc.ALLOCATOR), Ipc.ALLOCATOR);
        try {
          statement.execute(copy(file, rows.schema()));
        } finally {
          database.rethrowInputFailure();
        }
      } catch (SQLException failure) {
        throw DataException.invalid("These rows could not be written as Parquet. Ask for Arrow.")
            .quoting("%s", ParquetInput.cause(failure, file.path()));
      }
      Files.copy(file.path(), out);
    }
  }

  private static String copy(Spool file, Schema schema) {
    ByteArrayOutputStream declared = new ByteArrayOutputStream();
    try (Rows none = Streams.empty(DuckTypes.retyped(schema, ParquetOutput::declaredType))) {
      ArrowStreams.write(none, declared);
    }
    return """
    COPY source TO %s (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE_BYTES '32MB',
      USE_TMP_FILE false, KV_METADATA {%s: %s})
    """
        .formatted(
            Database.literal(file.path().toString()),
            Database.literal(ParquetInput.SCHEMA_KEY),
            Database.literal(Base64.getEncoder().encodeToString(declared.toByteArray())));
  }

  private static FieldType writtenType(Field field) {
    ArrowType type =
        switch (field.getType().getTypeID()) {
          // Parquet's own interval holds only whole milliseconds.
          case Duration -> new ArrowType.Int(Long.SIZE, true);
          case Interval -> ArrowType.Utf8.INSTANCE;
          // DuckDB writes a null one in a way that Arrow's libraries cannot read.
          case FixedSizeList -> ArrowType.List.INSTANCE;
          default -> DuckTypes.readableType(field);
        };
    return new FieldType(field.isNullable(), type, null);
  }

  /** The original type, wherever Arrow's libraries can restore it from the written one. */
  private static FieldType declaredType(Field field) {
    FieldType written = writtenType(field);
    boolean restorable =
        written.getType().equals(field.getType())
            || field.getType() instanceof ArrowType.Duration
            || (field.getType() instanceof ArrowType.FixedSizeList list && list.getListSize() > 0);
    return restorable ? field.getFieldType() : written;
  }

  /** DuckDB would rename the second of two such columns. */
  private static void checkNames(List<Field> columns) {
    Set<String> names = new HashSet<>();
    for (Field column : columns) {
      if (!names.add(Ascii.toLowerCase(column.getName()))) {
        throw DataException.invalid(
            "Column '%s' differs from another only in letter case, which the Parquet writer"
                + " ignores. Leave one out, or ask for another format.",
            column.getName());
      }
    }
  }

  /** Rows that stay the caller's to close. */
  private record Borrowed(Rows rows) implements Rows {
    @Override
    public Schema schema() {
      return rows.schema();
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
      return rows.next();
    }

    @Override
    public void close() {}
  }
}
