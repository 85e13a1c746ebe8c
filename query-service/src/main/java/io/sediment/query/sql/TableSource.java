package io.sediment.query.sql;

import io.sediment.rows.Rows;
import io.sediment.sql.Condition;
import io.sediment.sql.Source;
import io.sediment.tables.Scan;
import io.sediment.tables.Snapshot;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;

/** One version of a table. */
record TableSource(Snapshot snapshot) implements Source {
  @Override
  public Schema schema() {
    return snapshot.schema();
  }

  @Override
  public long estimatedRows() {
    return snapshot.rowCount();
  }

  @Override
  public Rows scan(List<String> columns, List<Condition> conditions) {
    return snapshot.scan(new Scan(columns, LancePredicate.of(conditions, schema()).orElse(null)));
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
