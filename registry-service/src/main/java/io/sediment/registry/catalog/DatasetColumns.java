package io.sediment.registry.catalog;

import io.sediment.datasets.ColumnConflictException;
import io.sediment.datasets.Columns;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.ColumnId;
import io.sediment.schemas.log.ColumnUses;
import io.sediment.schemas.log.Count;
import io.sediment.schemas.log.LayerState;
import io.sediment.schemas.log.SchemaId;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one dataset, by reference counts: layers count towards their schema, and each
 * schema in use towards its columns. So a layer with a known schema costs one look-up, a new schema
 * costs its own size, and a column goes with the last layer that has it.
 */
record DatasetColumns(Catalog state, String entry) {
  void count(SchemaId schema, int step) {
    long before = state.count(Key.schemaUses(entry, schema));
    long after = before + step;
    state.put(Key.schemaUses(entry, schema), after == 0 ? null : new Count(after));
    if (before != 0 && after != 0) {
      return;
    }
    for (ColumnId column : state.get(Key.schema(schema)).getColumns()) {
      String name = state.get(Key.column(column)).getName();
      var uses = new TreeMap<>(uses(name));
      uses.merge(Key.hex(column), (long) step, (old, more) -> old + more == 0 ? null : old + more);
      state.put(Key.columnUses(entry, name), uses.isEmpty() ? null : new ColumnUses(uses));
    }
  }

  boolean has(SchemaId schema) {
    return state.count(Key.schemaUses(entry, schema)) > 0;
  }

  /** Describes the first of these columns that would not fit once the outgoing layer is gone. */
  Optional<String> conflict(List<ColumnDefined> columns, @Nullable LayerState outgoing) {
    Set<ColumnId> leaving =
        outgoing != null && state.count(Key.schemaUses(entry, outgoing.getSchemaId())) == 1
            ? new HashSet<>(state.get(Key.schema(outgoing.getSchemaId())).getColumns())
            : Set.of();
    for (ColumnDefined column : columns) {
      Map<String, Long> uses = uses(column.getName());
      if (uses.containsKey(Key.hex(column.getId()))) {
        continue;
      }
      for (Map.Entry<String, Long> use : uses.entrySet()) {
        var known = new ColumnId(HexFormat.of().parseHex(use.getKey()));
        if (use.getValue() == 1 && leaving.contains(known)) {
          continue;
        }
        try {
          Columns.merge(Columns.field(state.get(Key.column(known))), Columns.field(column));
        } catch (ColumnConflictException e) {
          return Optional.of("column '%s' %s".formatted(column.getName(), e.getMessage()));
        }
      }
    }
    return Optional.empty();
  }

  private Map<String, Long> uses(String columnName) {
    return state
        .find(Key.columnUses(entry, columnName))
        .map(ColumnUses::getSchemas)
        .orElse(Map.of());
  }
}
