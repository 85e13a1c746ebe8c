package io.sediment.sql;

import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * A table function with no rows, which tells the planner that it has many. DuckDB takes any stream
 * for one row, so it would hold the larger side of a join in memory, or join by nested loops. The
 * union of a stream with this has the right size.
 */
final class Estimate implements DuckDBTableFunction<Object, Object, Object> {
  private static final String NAME = "sediment_estimate";

  private Estimate() {}

  static void register(Connection connection) throws SQLException {
    try (DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
      function
          .withName(NAME)
          .withParameter(long.class)
          .withFunction(new Estimate())
          .register(connection);
    }
  }

  static String call(long rows) {
    return NAME + "(" + rows + ")";
  }

  @Override
  public Object bind(DuckDBTableFunctionBindInfo call) {
    call.addResultColumn("nothing", boolean.class);
    call.setCardinality(call.getParameter(0).getLong(), false);
    return this;
  }

  @Override
  public Object init(DuckDBTableFunctionInitInfo call) {
    return this;
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo call, DuckDBDataChunkWriter output) {
    return 0;
  }
}
