package io.sediment.rrd;

import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The first record batch of an IPC stream, read in place. */
public final class IpcBatch {
  private final int rows;
  private final List<Field> fields;
  private final List<ArrayView> columns;

  IpcBatch(int rows, List<Field> fields, List<ArrayView> columns) {
    this.rows = rows;
    this.fields = fields;
    this.columns = columns;
  }

  public int rows() {
    return rows;
  }

  public List<Field> fields() {
    return fields;
  }

  /** The first column of that name, or null if there is none. */
  public @Nullable ArrayView column(String name) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).getName().equals(name)) {
        return columns.get(i);
      }
    }
    return null;
  }

  ArrayView column(int position) {
    return columns.get(position);
  }
}
