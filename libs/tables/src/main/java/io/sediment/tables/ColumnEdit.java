package io.sediment.tables;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.lance.FragmentMetadata;
import org.lance.index.Index;
import org.lance.operation.Merge;
import org.lance.operation.Project;
import org.lance.operation.Update;

/** Changes to a table's columns. None rewrites a column that it does not name. */
final class ColumnEdit {
  private final Snapshot base;
  private final NewFiles files;
  private long rowsFilled;

  ColumnEdit(Snapshot base, NewFiles files) {
    this.base = base;
    this.files = files;
  }

  /** The rows that exist have no value yet, so the columns are nullable. */
  static TableSchema withColumns(Snapshot table, List<Field> added) {
    if (added.isEmpty()) {
      throw DataException.invalid("The rows have no column besides the key.");
    }
    // Files still hold the values of dropped columns, which a new one must not inherit.
    int lastId =
        Stream.concat(
                table.columns().ids(table.columns().names()).stream(),
                table.layout().fragments().stream()
                    .flatMap(fragment -> fragment.getFiles().stream())
                    .flatMap(file -> Ints.asList(file.getFields()).stream()))
            .max(Integer::compare)
            .orElseThrow();
    TableSchema next =
        table.columns().with(added.stream().map(ColumnEdit::nullable).toList(), lastId + 1);
    if (!next.key().equals(table.columns().key())) {
      throw DataException.invalid("A column that is added cannot be part of the key.");
    }
    return next;
  }

  long rowsFilled() {
    return rowsFilled;
  }

  Edit add(Rows given) {
    try (given) {
      List<String> names = withoutKey(given);
      TableSchema next = withColumns(base, names.stream().map(given.schema()::findField).toList());
      Map<Integer, FragmentMetadata> filled = backfill(next, names, given);
      List<FragmentMetadata> fragments =
          base.layout().fragments().stream()
              .map(fragment -> filled.getOrDefault(fragment.getId(), fragment))
              .toList();
      return new Edit(merge(next, fragments), true, List.of());
    }
  }

  Edit fill(Rows given) {
    try (given) {
      List<String> names = withoutKey(given);
      if (names.isEmpty()) {
        throw DataException.invalid("The rows have no column besides the key.");
      }
      Map<Integer, FragmentMetadata> filled = backfill(base.columns(), names, given);
      Set<Integer> fields = base.columns().ids(names);
      List<Index> outdated =
          new Segments(base)
              .own(
                  segment ->
                      !Collections.disjoint(segment.fields(), fields)
                          && filled.keySet().stream().anyMatch(id -> Segments.covers(segment, id)));
      Update update =
          Edit.fenced(List.of())
              .updatedFragments(List.copyOf(filled.values()))
              .fieldsModified(Longs.toArray(fields))
              .updateMode(Optional.of(Update.UpdateMode.RewriteColumns))
              .build();
      return new Edit(update, !filled.isEmpty(), outdated);
    }
  }

  Edit rename(Change.RenameColumn rename) {
    TableSchema next = base.columns().renamed(rename.column(), rename.name());
    return new Edit(
        merge(next, base.layout().fragments()), !rename.column().equals(rename.name()), List.of());
  }

  Edit drop(Change.DropColumn drop) {
    TableSchema next = base.columns().without(drop.column());
    Set<Integer> remaining = next.ids(next.names());
    for (FragmentMetadata fragment : base.layout().fragments()) {
      // Lance cannot count the rows of a fragment that has no file left.
      if (fragment.getFiles().stream()
          .noneMatch(file -> IntStream.of(file.getFields()).anyMatch(remaining::contains))) {
        throw DataException.invalid(
            "Some rows hold nothing but column '%s'. Overwrite the table, then drop it.",
            drop.column());
      }
    }
    return new Edit(Project.builder().schema(next.forLance()).build(), true, List.of());
  }

  Edit setIndex(Change.SetIndex index) {
    TableSchema next = base.columns().indexed(index.column(), index.kind());
    Set<String> wanted = Segments.names(next);
    return new Edit(
        merge(next, base.layout().fragments()),
        false,
        new Segments(base).own(segment -> !wanted.contains(segment.name())));
  }

  private Map<Integer, FragmentMetadata> backfill(
      TableSchema next, List<String> names, Rows given) {
    try (var backfill = new Backfill(base, next, names)) {
      rowsFilled = backfill.load(Batches.borrow(given));
      return backfill.write(files);
    }
  }

  private List<String> withoutKey(Rows rows) {
    return Batches.names(rows.schema()).stream()
        .filter(name -> !base.columns().key().contains(name))
        .toList();
  }

  private static Merge merge(TableSchema schema, List<FragmentMetadata> fragments) {
    return Merge.builder().schema(schema.forLance()).fragments(fragments).build();
  }

  private static Field nullable(Field field) {
    return new Field(
        field.getName(),
        new FieldType(true, field.getType(), null, field.getMetadata()),
        field.getChildren());
  }
}
