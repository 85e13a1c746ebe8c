package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * What a query needs of each source.
 *
 * <p>DuckDB passes neither columns nor filters to a stream. So it first plans the query over empty
 * tables of the same shape, and what it would ask of those tables is asked of the sources. Its own
 * optimizer thus decides what may cross an outer join, a window or a cast.
 */
final class Plan {
  /**
   * Those that would draw conclusions from a table's being empty, or change how often it is
   * scanned.
   */
  static final String DISABLED_OPTIMIZERS =
      "statistics_propagation,empty_result_pullup,row_group_pruner,late_materialization,"
          + "window_self_join,common_subplan,aggregate_reuse,sampling_pushdown";

  /**
   * @param columns positions in the source's schema
   * @param repeated whether the query passes over the rows more than once
   */
  record Need(List<Integer> columns, List<Condition> conditions, boolean repeated) {}

  private record Scan(JsonNode node, boolean inLoop) {}

  private final ListMultimap<String, Scan> scans = ArrayListMultimap.create();
  private boolean joins;

  private Plan() {}

  /** A plan that DuckDB cannot write out has no scans, so every source is read whole. */
  static Plan of(Session session, Query query) {
    Plan plan = new Plan();
    session
        .json("json_serialize_plan(?::VARCHAR, optimize := true)", query.sql())
        .filter(tree -> tree.has("plans"))
        .ifPresentOrElse(
            tree -> tree.get("plans").forEach(root -> plan.visit(root, false)),
            // If the query is at fault, its error suggests names only while they are of tables.
            () -> session.execute("EXPLAIN " + query.sql()));
    return plan;
  }

  boolean joins() {
    return joins;
  }

  Need need(String standIn, List<Field> fields) {
    List<Scan> all = scans.get(standIn);
    if (all.isEmpty()) {
      return new Need(IntStream.range(0, fields.size()).boxed().toList(), List.of(), false);
    }
    SortedSet<Integer> columns = new TreeSet<>();
    List<Condition> shared = conditions(all.get(0), fields);
    for (Scan scan : all) {
      for (JsonNode column : scan.node().path("column_indexes")) {
        // A count asks for a virtual column, whose number is beyond any int.
        if (column.path("index").canConvertToInt()) {
          columns.add(column.path("index").asInt());
        }
      }
    }
    all.stream().skip(1).forEach(scan -> shared.retainAll(conditions(scan, fields)));
    return new Need(List.copyOf(columns), shared, all.size() > 1 || all.get(0).inLoop());
  }

  private void visit(JsonNode operator, boolean inLoop) {
    String type = operator.path("type").asText();
    joins |= type.endsWith("_JOIN");
    if (type.equals("LOGICAL_GET")) {
      scans.put(operator.path("function_data").path("table").asText(), new Scan(operator, inLoop));
    }
    JsonNode children = operator.path("children");
    for (int i = 0; i < children.size(); i++) {
      visit(children.get(i), inLoop || (i > 0 && type.equals("LOGICAL_RECURSIVE_CTE")));
    }
  }

  private static List<Condition> conditions(Scan scan, List<Field> fields) {
    List<Condition> conditions = new ArrayList<>();
    for (JsonNode filter : scan.node().path("table_filters").path("filters")) {
      JsonNode column =
          scan.node().path("column_indexes").path(filter.path("key").asInt()).path("index");
      // A filter on a struct may be about just one of its fields.
      if (column.canConvertToInt() && !fields.get(column.asInt()).getType().isComplex()) {
        conditions.addAll(new Filters(fields.get(column.asInt())).read(filter.path("value")));
      }
    }
    return conditions;
  }
}
