package io.sediment.formats;

import io.sediment.formats.duckdb.Database;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.io.ByteArrayInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Has DuckDB read a Parquet file. */
final class ParquetInput {
  /** Where Arrow's libraries keep a file's Arrow schema, in Base64. */
  static final String SCHEMA_KEY = "ARROW:schema";

  static final String MEMORY_LIMIT = "1GiB";

  private static final long BATCH_BYTES = 16 << 20;

  /** Few, as a file's sizes do not show how often a dictionary repeats a long value. */
  private static final int BATCH_ROWS = 2048;

  private static final Map<String, String> SETTINGS =
      Map.of(
          "threads", "1",
          "enable_external_file_cache", "false",
          "memory_limit", MEMORY_LIMIT);

  private final Path file;
  private final Database database;
  private final BufferAllocator allocator;

  private ParquetInput(Path file, Database database, BufferAllocator allocator) {
    this.file = file;
    this.database = database;
    this.allocator = allocator;
  }

  static Rows read(Path file, Schema known, BufferAllocator allocator) {
    @Nullable Database unowned = null;
    try {
      Database database = Database.open(SETTINGS, file);
      unowned = database;
      Rows rows = new ParquetInput(file, database, allocator).rows(known);
      unowned = null;
      return Streams.onClose(rows, database::close);
    } catch (SQLException failure) {
      throw unreadable(failure, file);
    } finally {
      if (unowned != null) {
        unowned.close();
      }
    }
  }

  /** The first line of DuckDB's message, without the temporary file's name. */
  static String cause(Exception failure, Path file) {
    String line = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    return line.replace(file.toString(), "the file").replaceFirst("^.*? Error: ", "");
  }

  private static DataException unreadable(Exception failure, Path file) {
    return DataException.invalid(
            "The file could not be read as Parquet. Check its format, that it is whole, and that"
                + " its row groups are well under %s.",
            MEMORY_LIMIT)
        .quoting("%s", cause(failure, file));
  }

  private Rows rows(Schema known) throws SQLException {
    // First, as the driver keeps the cause of a failure only while it prepares a statement.
    PreparedStatement scan = prepare("FROM read_parquet($file, hive_partitioning = false)");
    refuseWideDecimals();
    Schema declared = declaredSchema();
    int batchRows = batchRows();
    Rows read = new Explained(Database.results(scan.executeQuery(), allocator, batchRows), file);
    return ParquetTypes.towards(
        ParquetTypes.asDeclared(Streams.rebatch(read, BATCH_BYTES, allocator), declared, allocator),
        known,
        allocator);
  }

  /** DuckDB would round them to floats. */
  private void refuseWideDecimals() throws SQLException {
    try (ResultSet wide = query("SELECT name FROM parquet_schema($file) WHERE precision > 38")) {
      if (wide.next()) {
        throw DataException.invalid(
            "Column '%s' is a decimal of more than 38 digits, which cannot be read from Parquet."
                + " Send it as Arrow.",
            wide.getString(1));
      }
    }
  }

  /** Has no columns if the file declares none that can be used, as it is only a hint. */
  private Schema declaredSchema() throws SQLException {
    Schema none = new Schema(List.of());
    try (ResultSet value =
        query("SELECT value FROM parquet_kv_metadata($file) WHERE key = '" + SCHEMA_KEY + "'")) {
      if (!value.next()) {
        return none;
      }
      byte[] stream = Base64.getDecoder().decode(value.getBytes(1));
      try (Rows empty = ArrowStreams.read(new ByteArrayInputStream(stream), allocator)) {
        return empty.schema();
      }
    } catch (IllegalArgumentException | DataException unusable) {
      return none;
    }
  }

  /** As many rows as fill a batch in the row group whose rows are the largest. */
  private int batchRows() throws SQLException {
    try (ResultSet largest =
        query(
            """
            SELECT coalesce(max(bytes), 0) FROM (
              SELECT sum(total_uncompressed_size) / greatest(max(row_group_num_rows), 1) AS bytes
              FROM parquet_metadata($file) GROUP BY row_group_id)
            """)) {
      largest.next();
      return (int) Math.max(1, Math.min(BATCH_ROWS, BATCH_BYTES / largest.getDouble(1)));
    }
  }

  private ResultSet query(String template) throws SQLException {
    return prepare(template).executeQuery();
  }

  /** Prepares a statement about the file, which closes with the database. */
  private PreparedStatement prepare(String template) throws SQLException {
    return database
        .connection()
        .prepareStatement(template.replace("$file", Database.literal(file.toString())));
  }

  /** Turns a failure in mid-file into a refusal. */
  private record Explained(Rows rows, Path file) implements Rows {
    @Override
    public Schema schema() {
      return rows.schema();
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
      try {
        return rows.next();
      } catch (UncheckedIOException failure) {
        throw unreadable(failure, file);
      }
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
