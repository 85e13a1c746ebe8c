package io.sediment.query.dataset;

import io.sediment.schemas.StoredValues;
import io.sediment.schemas.log.Layer;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A layer with its place in the log. Its id is the sequence number of its event. */
public record StoredLayer(long id, long version, long registeredAtNanos, Layer layer) {
  static final String COLUMNS = "id, added_version, registered_at, layer";

  static StoredLayer read(ResultSet row) throws SQLException {
    return new StoredLayer(
        row.getLong(1),
        row.getLong(2),
        row.getLong(3),
        StoredValues.decode(Layer.class, row.getBytes(4)));
  }
}
