package io.sediment.sql;

import static java.util.stream.Collectors.joining;

import io.sediment.sql.Plan.Need;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;

/** A source as DuckDB sees it: an empty table while planning, and then its rows. */
final class StandIn {
  private final Session session;
  private final String name;
  private final Source source;
  private final List<Field> fields;
  private final List<String> columns;
  private final List<String> types;

  StandIn(Session session, String name, Source source, ColumnTypes columnTypes) {
    this.session = session;
    this.name = name;
    this.source = source;
    this.fields = source.schema().getFields();
    List<Field> readable = Scan.readable(fields).getFields();
    this.columns = readable.stream().map(Field::getName).map(Syntax::quoted).toList();
    this.types = columnTypes.of(readable, session, name + "_types");
    session.execute(
        "CREATE TEMP TABLE %s (%s)"
            .formatted(name, each(i -> columns.get(i) + " " + types.get(i))));
  }

  Scan scan(Plan plan, Result result) {
    return new Scan(source, plan.need(name, fields), result, session.allocator());
  }

  /** From now on, the name reads that scan. The columns that it leaves out are null. */
  void connect(Scan scan, boolean joined) {
    Need need = scan.need();
    String stream = name + "_rows";
    session.register(stream, scan);
    String select =
        each(
            i -> {
              int position = Collections.binarySearch(need.columns(), i);
              return position < 0 ? "NULL::" + types.get(i) : "#" + (position + 1);
            });
    String rows = "SELECT %s FROM %s".formatted(select, stream);
    if (need.repeated()) {
      session.execute("INSERT INTO %s %s".formatted(name, rows));
      return;
    }
    if (joined) {
      rows +=
          " UNION ALL SELECT %s FROM %s"
              .formatted(each(i -> "NULL"), Estimate.call(source.estimatedRows()));
    }
    session.execute("DROP TABLE " + name);
    session.execute("CREATE TEMP VIEW %s (%s) AS %s".formatted(name, each(columns::get), rows));
  }

  private String each(IntFunction<String> column) {
    return IntStream.range(0, fields.size()).mapToObj(column).collect(joining(", "));
  }
}
