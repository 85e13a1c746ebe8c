package io.sediment.sql;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sediment.formats.duckdb.Database;
import io.sediment.rows.Rows;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;

/** A connection to DuckDB, for one thread at a time. */
final class Session implements AutoCloseable {
  /** Syntax trees and plans are read onto the heap. */
  private static final int MAX_JSON_BYTES = 12 << 20;

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /** A column of a statement, with its type as SQL. */
  record Column(String name, String type) {}

  /** What DuckDB said when it failed. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Failure(Exception cause) {
      super(cause.getMessage(), cause);
    }

    /** The driver drops the message of a streamed statement that fails before its first rows. */
    boolean lostItsCause() {
      return "Invalid Input Error: Invalid result set".equals(getMessage());
    }
  }

  private interface Use<T> {
    T of(DuckDBPreparedStatement statement) throws SQLException;
  }

  private final Database database;
  private final BufferAllocator allocator;
  private final Map<String, DuckDBPreparedStatement> statements = new HashMap<>();
  private boolean closed;

  /** The connection closes with the session. */
  Session(Database database, BufferAllocator allocator) {
    this.database = database;
    this.allocator = allocator;
  }

  /** Opens a locked database that will keep no data. */
  static Database open(Map<String, String> settings) throws SQLException {
    Map<String, String> all = new HashMap<>(settings);
    all.put("async_threads", "0");
    // With nothing stored, an internal error casts doubt only on its own statement.
    all.put("disable_database_invalidation", "true");
    return Database.open(all);
  }

  BufferAllocator allocator() {
    return allocator;
  }

  void execute(String sql) {
    prepared(sql, DuckDBPreparedStatement::execute);
  }

  /** The one cell of a statement's result. */
  String text(String sql, String... parameters) {
    return prepared(
        sql,
        statement -> {
          for (int i = 0; i < parameters.length; i++) {
            statement.setString(i + 1, parameters[i]);
          }
          try (DuckDBChunkedResult result = statement.query()) {
            result.nextChunk();
            return result.chunk().vector(0).getString(0);
          }
        });
  }

  /** The value of an expression that yields a JSON object, unless it is too long or too deep. */
  Optional<ObjectNode> json(String expression, String... parameters) {
    String sql =
        "SELECT CASE WHEN strlen(j) <= %d THEN j ELSE '' END FROM (SELECT %s::VARCHAR AS j)"
            .formatted(MAX_JSON_BYTES, expression);
    // Inside a string, the quotes of this misspelling would be escaped.
    String json = text(sql, parameters).replace("\"value\":NAN", "\"value\":NaN");
    try {
      return json.isEmpty() ? Optional.empty() : Optional.of((ObjectNode) JSON.readTree(json));
    } catch (StreamConstraintsException tooDeep) {
      return Optional.empty();
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Column> describe(String sql) {
    return prepared(
        sql,
        statement -> {
          ResultSetMetaData described = statement.getMetaData();
          List<Column> columns = new ArrayList<>();
          for (int i = 1; i <= described.getColumnCount(); i++) {
            columns.add(new Column(described.getColumnName(i), described.getColumnTypeName(i)));
          }
          return columns;
        });
  }

  void register(String name, Rows rows) {
    database.register(name, rows, allocator);
  }

  ResultSet start(String sql) {
    return prepared(sql, DuckDBPreparedStatement::executeQuery);
  }

  /** Fails the statement that is running, if one is. Any thread may call it. */
  synchronized void interrupt() {
    if (!closed) {
      database.interrupt();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    database.close();
  }

  /** A statement stays prepared until the session closes, or the driver closes it for failing. */
  private <T> T prepared(String sql, Use<T> use) {
    try {
      DuckDBPreparedStatement statement = statements.get(sql);
      if (statement == null || statement.isClosed()) {
        statement = database.connection().prepare(sql);
        statements.put(sql, statement);
      }
      return use.of(statement);
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }
}
