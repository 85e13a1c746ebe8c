package io.sediment.tables;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.lance.FragmentMetadata;
import org.lance.index.Index;

/**
 * The segments of a version's indexes. Each covers some fragments, and is never changed: Lance's
 * own merging of segments is where its wrong answers have come from.
 */
final class Segments {
  private static final String OWN = "sediment_";

  private final Snapshot table;
  private final List<Index> all;

  Segments(Snapshot table) {
    this.table = table;
    this.all = table.folder().call(table.dataset()::getIndexes);
  }

  /** By the column's id, which a rename keeps. */
  static String name(TableSchema columns, String column, IndexKind kind) {
    return OWN + Ascii.toLowerCase(kind.name()) + "_" + columns.id(column);
  }

  static Set<String> names(TableSchema columns) {
    return columns.indexes().entrySet().stream()
        .map(index -> name(columns, index.getKey(), index.getValue()))
        .collect(Collectors.toSet());
  }

  static boolean covers(Index segment, int fragment) {
    return segment.fragments().map(ids -> ids.contains(fragment)).orElse(true);
  }

  List<Index> own(Predicate<Index> condition) {
    return all.stream()
        .filter(segment -> segment.name().startsWith(OWN))
        .filter(condition)
        .toList();
  }

  /** Those of another program, which are not ours to remove or rebuild. */
  List<Index> foreign(Predicate<Index> condition) {
    return all.stream()
        .filter(segment -> !segment.name().startsWith(OWN))
        .filter(condition)
        .toList();
  }

  List<FragmentMetadata> coveredBy(List<Index> segments) {
    Set<Integer> ids =
        segments.stream()
            .flatMap(segment -> segment.fragments().orElse(List.of()).stream())
            .collect(Collectors.toSet());
    return table.layout().fragments().stream().filter(each -> ids.contains(each.getId())).toList();
  }

  long rowsCovered(String column) {
    List<Integer> field = List.of(table.columns().id(column));
    return Layout.rows(
        coveredBy(all.stream().filter(each -> each.fields().equals(field)).toList()));
  }
}
