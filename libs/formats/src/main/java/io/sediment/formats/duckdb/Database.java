package io.sediment.formats.duckdb;

import static java.util.stream.Collectors.joining;

import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.Lock;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/**
 * A DuckDB in memory that reaches no network, extension or setting, and no file but those it was
 * given. The native library loads when the first one opens.
 */
public final class Database implements AutoCloseable {
  private final DuckDBConnection connection;
  private final List<Input> inputs = new ArrayList<>();

  private Database(DuckDBConnection connection) {
    this.connection = connection;
  }

  /**
   * Opens a database of its own.
   *
   * @param settings DuckDB's own, such as {@code memory_limit} and {@code threads}
   */
  public static Database open(Map<String, String> settings, Path... files) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    properties.setProperty("allow_community_extensions", "false");
    DuckDBConnection connection =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
    NativeLibrary.unlink();
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          SET GLOBAL TimeZone = 'UTC';
          SET temp_directory = '';
          SET allow_persistent_secrets = false;
          SET allowed_paths = [%s];
          SET enable_external_access = false;
          SET lock_configuration = true
          """
              .formatted(
                  Arrays.stream(files)
                      .map(file -> literal(file.toString()))
                      .collect(joining(","))));
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
    return new Database(connection);
  }

  /** Text as a SQL string, for the few places that take no parameter. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** A result as rows, which close it. */
  public static Rows results(ResultSet result, BufferAllocator allocator, int batchRows)
      throws SQLException {
    return Streams.of(
        (ArrowReader) result.unwrap(DuckDBResultSet.class).arrowExportStream(allocator, batchRows));
  }

  /** Another connection to the same database, with registered rows of its own. */
  public Database connect() throws SQLException {
    return new Database(connection.duplicate());
  }

  /**
   * Fails the statement that is running. Any thread may call it, until the close. JDBC's own cancel
   * does nothing while a result is read as Arrow.
   */
  public void interrupt() {
    try {
      Method interrupt = DuckDBConnection.class.getDeclaredMethod("interrupt");
      Field guard = DuckDBConnection.class.getDeclaredField("connRefLock");
      interrupt.setAccessible(true);
      guard.setAccessible(true);
      Lock lock = (Lock) guard.get(connection);
      lock.lock();
      try {
        interrupt.invoke(connection);
      } finally {
        lock.unlock();
      }
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("DuckDB could not be interrupted.", failure);
    }
  }

  public DuckDBConnection connection() {
    return connection;
  }

  /**
   * Names rows as a view that can be scanned once, and closes them with the database. Their types
   * must be {@link DuckTypes#readable readable}.
   */
  public void register(String name, Rows rows, BufferAllocator allocator) {
    Input input = new Input(rows, ArrowArrayStream.allocateNew(allocator));
    inputs.add(input);
    Data.exportArrayStream(allocator, Streams.asReader(input, allocator), input.stream);
    connection.registerArrowStream(name, input.stream);
  }

  /** Throws what a registered stream threw, if any did. DuckDB passes on only its text. */
  public void rethrowInputFailure() {
    for (Input input : inputs) {
      RuntimeException failure = input.failure;
      if (failure != null) {
        throw failure;
      }
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException failure) {
      throw new IllegalStateException("DuckDB did not close.", failure);
    } finally {
      inputs.forEach(Input::release);
    }
  }

  private static final class Input implements Rows {
    private final Rows rows;
    private final ArrowArrayStream stream;
    private volatile @Nullable RuntimeException failure;

    Input(Rows rows, ArrowArrayStream stream) {
      this.rows = rows;
      this.stream = stream;
    }

    @Override
    public Schema schema() {
      return rows.schema();
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
      try {
        return rows.next();
      } catch (RuntimeException thrown) {
        failure = thrown;
        throw thrown;
      }
    }

    @Override
    public void close() {
      rows.close();
    }

    /** DuckDB releases a stream only if it scanned it. */
    void release() {
      try (stream) {
        if (stream.snapshot().release != 0) {
          stream.release();
        }
      }
    }
  }
}
