package io.sediment.platform.database;

import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.StoredValues;
import io.sediment.schemas.log.ErrorCode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/** Reads the projection. Only the registry's projector writes to it. */
public final class Database {
  /** The channel on which the projector announces each commit. */
  public static final String CHANNEL = "sediment";

  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final DataSource connections;

  public Database(DataSource connections) {
    this.connections = connections;
  }

  /** Parameters may be arrays of strings or of longs. */
  public <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) {
    try (Connection connection = connections.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        // PostgreSQL cannot hold a NUL, so no stored text has one: NULL matches as little.
        boolean impossible = parameters[i] instanceof String text && text.indexOf('\0') >= 0;
        statement.setObject(i + 1, impossible ? null : parameters[i]);
      }
      try (ResultSet rows = statement.executeQuery()) {
        var values = new ArrayList<T>();
        while (rows.next()) {
          values.add(reader.read(rows));
        }
        return values;
      }
    } catch (SQLException e) {
      throw CatalogException.of(
          ErrorCode.UNAVAILABLE, "PostgreSQL did not answer: %s", e.getMessage());
    }
  }

  public <T> Optional<T> first(String sql, RowReader<T> reader, Object... parameters) {
    return list(sql, reader, parameters).stream().findFirst();
  }

  /** Reads a first column that holds one Avro value. */
  public static <T> RowReader<T> stored(Class<T> type) {
    return row -> StoredValues.decode(type, row.getBytes(1));
  }
}
