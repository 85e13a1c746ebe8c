package io.sediment.sql;

import io.sediment.rows.Rows;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;

/** One mention of a table or function. The engine scans it at most once, and then closes it. */
public interface Source extends AutoCloseable {
  Schema schema();

  /** Only orders joins, so the order of magnitude is enough. */
  long estimatedRows();

  /**
   * Called, like the methods of the rows, from any of DuckDB's threads. DuckDB may still be reading
   * a batch's buffers after it asks for the next, so they may be released but never refilled.
   *
   * @param columns in the order wanted; with none, batches need only a row count
   * @param conditions what every row that matters satisfies. The query checks them again, so a
   *     source may ignore any of them.
   */
  Rows scan(List<String> columns, List<Condition> conditions);

  @Override
  default void close() {}
}
