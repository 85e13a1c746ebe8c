package io.sediment.tables;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.lance.FragmentMetadata;
import org.lance.index.Index;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.operation.CreateIndex;

/**
 * Keeps indexes current by adding segments for the fragments that they lack. A new segment takes in
 * the older ones that are not much larger, so a row is indexed only a logarithmic number of times.
 */
public final class Indexing {
  /** Fewer rows are scanned about as fast as an index is asked. */
  private static final long ROWS_WORTH_A_SEGMENT = 1 << 14;

  private static final long SEGMENT_ROWS = 1 << 22;

  private final Snapshot table;
  private final Segments segments;

  private Indexing(Snapshot table) {
    this.table = table;
    this.segments = new Segments(table);
  }

  /** With {@code thorough}, even one row is worth it. */
  public static List<Step> plan(Snapshot table, boolean thorough) {
    var steps = new ArrayList<Step>();
    // Lance's indexes give wrong answers on such a table once rows are replaced.
    if (!table.dataset().hasStableRowIds()) {
      var indexing = new Indexing(table);
      long least = thorough ? 1 : ROWS_WORTH_A_SEGMENT;
      table
          .columns()
          .indexes()
          .forEach((column, kind) -> indexing.plan(column, kind, least, steps));
    }
    return steps;
  }

  /** On the writer, which may be some versions further on. */
  static Edit edit(Snapshot table, Change.ExtendIndex built) {
    built.sources().forEach(source -> source.in(table.layout()));
    List<Integer> ids = built.sources().stream().map(Change.FragmentRead::id).toList();
    List<Index> existing = new Segments(table).own(each -> each.name().equals(built.name()));
    List<Index> replaced =
        existing.stream().filter(each -> built.replaced().contains(each.uuid())).toList();
    boolean overlaps =
        existing.stream()
            .filter(each -> !built.replaced().contains(each.uuid()))
            .anyMatch(each -> ids.stream().anyMatch(id -> Segments.covers(each, id)));
    if (overlaps
        || !built.fingerprint().equals(table.columns().fingerprint())
        || !Segments.names(table.columns()).contains(built.name())) {
      throw Edit.overtaken();
    }
    Index segment =
        Index.builder()
            .uuid(built.segment())
            .name(built.name())
            .fields(List.of(built.field()))
            .fragments(ids)
            .datasetVersion(built.readVersion())
            .indexVersion(built.formatVersion())
            .indexDetails(ByteString.copyFrom(built.details()).toByteArray())
            .createdAt(Instant.now())
            .build();
    return new Edit(
        CreateIndex.builder().withNewIndices(List.of(segment)).withRemovedIndices(replaced).build(),
        false,
        List.of());
  }

  private void plan(String column, IndexKind kind, long leastRows, List<Step> steps) {
    int field = table.columns().id(column);
    if (!segments.foreign(each -> each.fields().contains(field)).isEmpty()) {
      return;
    }
    String name = Segments.name(table.columns(), column, kind);
    List<Index> existing = new ArrayList<>(segments.own(each -> each.name().equals(name)));
    var lacking = new ArrayList<>(table.layout().fragments());
    lacking.removeAll(Set.copyOf(segments.coveredBy(existing)));
    if (Layout.rows(lacking) < leastRows) {
      return;
    }
    existing.sort(Comparator.comparingLong(each -> Layout.rows(segments.coveredBy(List.of(each)))));
    var replaced = new ArrayList<UUID>();
    for (Index segment : existing) {
      List<FragmentMetadata> covered = segments.coveredBy(List.of(segment));
      long rows = Layout.rows(covered);
      if (rows == 0
          || (rows <= 2 * Layout.rows(lacking) && rows + Layout.rows(lacking) <= SEGMENT_ROWS)) {
        lacking.addAll(covered);
        replaced.add(segment.uuid());
      }
    }
    lacking.sort(Comparator.comparingInt(FragmentMetadata::getId));
    for (List<FragmentMetadata> part :
        Fragments.bins(lacking, each -> (double) each.getNumRows() / SEGMENT_ROWS)) {
      steps.add(() -> Optional.of(build(column, kind, part, replaced)));
    }
  }

  private Step.Result build(
      String column, IndexKind kind, List<FragmentMetadata> fragments, List<UUID> replaced) {
    IndexType type = kind == IndexKind.BTREE ? IndexType.BTREE : IndexType.BITMAP;
    String name = Segments.name(table.columns(), column, kind);
    IndexParams parameters =
        IndexParams.builder()
            .setScalarIndexParams(
                kind == IndexKind.BTREE
                    ? ScalarIndexParams.create("btree")
                    : ScalarIndexParams.create("bitmap", "{\"shard_id\": 0}"))
            .build();
    IndexOptions options =
        IndexOptions.builder(List.of(Predicates.name(column)), type, parameters)
            .withIndexName(name)
            .replace(true)
            .withFragmentIds(fragments.stream().map(FragmentMetadata::getId).toList())
            .build();
    TableFolder folder = table.folder();
    Index segment =
        folder.call(
            () -> {
              // Given fragments, Lance commits nothing, and writes parts that it must then join.
              Index parts = table.dataset().createIndex(options);
              table.dataset().mergeIndexMetadata(parts.uuid().toString(), type, Optional.empty());
              return parts;
            });
    long sizeBytes = folder.syncFolder("_indices", segment.uuid().toString());
    var change =
        new Change.ExtendIndex(
            table.columns().fingerprint(),
            name,
            segment.uuid(),
            table.columns().id(column),
            segment.indexVersion(),
            ByteBuffer.wrap(segment.indexDetails().orElseThrow()),
            table.lanceVersion(),
            fragments.stream().map(each -> Change.FragmentRead.of(table.layout(), each)).toList(),
            replaced);
    return new Step.Result(change, 0, Layout.rows(fragments), sizeBytes);
  }
}
