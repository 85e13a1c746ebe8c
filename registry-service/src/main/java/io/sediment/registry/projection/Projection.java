package io.sediment.registry.projection;

import io.sediment.platform.database.Database;
import io.sediment.platform.log.Topic;
import io.sediment.schemas.log.Event;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The tables in PostgreSQL, and the place in the log that they reflect. */
final class Projection {
  private final Connection connection;
  private long offset;
  private long sequence;

  Projection(Connection connection) throws SQLException {
    this.connection = connection;
    connection.setAutoCommit(false);
  }

  /** Reads the offset at which the next event is. */
  long offset() throws SQLException {
    try (Statement query = connection.createStatement();
        ResultSet row = query.executeQuery("SELECT next_offset, sequence FROM progress")) {
      row.next();
      offset = row.getLong(1);
      sequence = row.getLong(2);
    }
    connection.commit();
    return offset;
  }

  /** Commits the events with the new offset, unless another projector has moved the old one. */
  boolean commit(List<Event> events, long nextOffset) throws SQLException {
    var changes = new RowChanges();
    long last = sequence;
    for (Event event : events) {
      if (event.getSequence() != ++last) {
        throw new IllegalStateException(
            "%s has event %d where event %d should be."
                .formatted(Topic.EVENTS.name(), event.getSequence(), last));
      }
      changes.add(event);
    }

    boolean committed = false;
    try (PreparedStatement advance =
        connection.prepareStatement(
            "UPDATE progress SET next_offset = ?, sequence = ? WHERE next_offset = ?"
                + " RETURNING pg_notify(?, '')")) {
      advance.setLong(1, nextOffset);
      advance.setLong(2, last);
      advance.setLong(3, offset);
      advance.setString(4, Database.CHANNEL);
      try (ResultSet moved = advance.executeQuery()) {
        if (!moved.next()) {
          return false;
        }
      }
      changes.write(connection);
      connection.commit();
      committed = true;
    } finally {
      if (!committed) {
        connection.rollback();
      }
    }
    offset = nextOffset;
    sequence = last;
    return true;
  }
}
