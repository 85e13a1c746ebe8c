package io.sediment.dataframes;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.sediment.dataframes.Logs.Row;
import io.sediment.rrd.Sorbet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of a dataframe, one row and one cell at a time. */
final class Model {
  private record Column(String entity, String component) {}

  private final List<Row> log;
  private final List<Column> columns;
  private final String index;
  private final boolean fill;

  /** The log has the rows of one segment, of those entities that the query fetches. */
  Model(List<Row> log, String index, boolean fill) {
    this.log = log;
    this.index = index;
    this.fill = fill;
    this.columns =
        log.stream()
            .flatMap(
                row -> row.cells().keySet().stream().map(name -> new Column(row.entity(), name)))
            .filter(column -> !column.component.equals(Sorbet.CLEAR))
            .distinct()
            .toList();
  }

  NavigableSet<Long> times() {
    return columns.stream()
        .flatMap(this::events)
        .map(this::time)
        .collect(toCollection(TreeSet::new));
  }

  Map<String, Object> rowAt(long time) {
    var cells = new TreeMap<String, Object>();
    var times = new TreeMap<String, Long>();
    for (Column column : columns) {
      Row chosen = staticRow(column).or(() -> eventAt(column, time)).orElse(null);
      if (chosen == null) {
        continue;
      }
      List<?> value = valueOf(column, chosen);
      if (value != null) {
        cells.put(column.entity + ":" + column.component, value);
      }
      if (value != null || Objects.equals(chosen.times().get(index), time)) {
        chosen.times().forEach((name, other) -> times.merge(name, other, Math::max));
      }
    }
    cells.putAll(times);
    cells.put(index, time);
    return cells;
  }

  private Optional<Row> eventAt(Column column, long time) {
    return events(column)
        .filter(row -> fill ? time(row) <= time : time(row) == time)
        .max(comparingLong(this::time).thenComparingLong(Row::id));
  }

  private Optional<Row> staticRow(Column column) {
    return statics(column.entity)
        .filter(row -> valueOf(column, row) != null || isClear(row))
        .max(comparingLong(Row::id));
  }

  /** The values and clears on the index that count for a column. */
  private Stream<Row> events(Column column) {
    boolean shadowed =
        statics(column.entity).anyMatch(row -> valueOf(column, row) != null || isClear(row));
    return log.stream()
        .filter(row -> row.times().containsKey(index))
        .filter(
            row -> isClear(row) ? clears(row, column) : !shadowed && valueOf(column, row) != null);
  }

  private boolean clears(Row clear, Column column) {
    boolean reaches =
        column.entity.equals(clear.entity())
            || (column.entity.startsWith(clear.entity() + "/")
                && List.of(true).equals(clear.cells().get(Sorbet.CLEAR)));
    return reaches && statics(clear.entity()).noneMatch(Model::isClear);
  }

  private Stream<Row> statics(String entity) {
    return log.stream().filter(row -> row.times().isEmpty() && row.entity().equals(entity));
  }

  private static boolean isClear(Row row) {
    return row.cells().containsKey(Sorbet.CLEAR);
  }

  private static @Nullable List<?> valueOf(Column column, Row row) {
    return row.entity().equals(column.entity) ? row.cells().get(column.component) : null;
  }

  private long time(Row row) {
    return requireNonNull(row.times().get(index));
  }
}
