package io.sediment.sql;

import io.sediment.formats.duckdb.Database;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Lends databases. A memory limit holds for a whole database, so each running query has one to
 * itself; opening one takes longer than a small query, so they are kept.
 */
final class Databases implements AutoCloseable {
  private final Map<String, String> settings = new HashMap<>();
  private final Deque<Database> idle = new ArrayDeque<>();
  private boolean closed;

  Databases(Map<String, String> settings) {
    this.settings.putAll(settings);
    this.settings.put("async_threads", "0");
    // It keeps no data, so after an internal error only that connection is suspect.
    this.settings.put("disable_database_invalidation", "true");
  }

  Database take() throws SQLException {
    synchronized (this) {
      if (!idle.isEmpty()) {
        return idle.pop();
      }
    }
    Database database = Database.open(settings);
    Estimate.register(database.connection());
    return database;
  }

  synchronized void giveBack(Database database) {
    if (closed) {
      database.close();
    } else {
      idle.push(database);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(Database::close);
    idle.clear();
  }
}
