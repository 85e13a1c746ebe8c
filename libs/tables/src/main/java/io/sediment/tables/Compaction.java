package io.sediment.tables;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.lance.FragmentMetadata;
import org.lance.index.Index;
import org.lance.operation.Update;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/**
 * Rewrites neighbouring fragments as one. Lance's own compaction moves the rows to the table's end,
 * and fails if one is deleted meanwhile. Here the new fragment takes the id of an old one, so that
 * a version reads the same before and after, and the writer carries late deletes over.
 */
public final class Compaction {
  /** Fragments, by their files, that began a run which could not become one file. */
  private final Cache<List<String>, Boolean> unmergeable =
      Caffeine.newBuilder().maximumSize(100_000).build();

  /** With {@code thorough}, it does not wait for fragments to pile up. */
  public List<Step> plan(Snapshot table, boolean thorough) {
    // Such a table's rows would lose their ids.
    if (table.dataset().hasStableRowIds()) {
      return List.of();
    }
    var segments = new Segments(table);
    Set<FragmentMetadata> indexedByOthers =
        Set.copyOf(segments.coveredBy(segments.foreign(any -> true)));
    return CompactionPlan.of(
            table.layout().fragments(),
            each ->
                indexedByOthers.contains(each)
                    || unmergeable.getIfPresent(Layout.paths(each)) != null,
            thorough)
        .stream()
        .<Step>map(run -> () -> rewrite(table, run))
        .toList();
  }

  /** On the writer, which may be some versions further on. */
  static Edit edit(Snapshot table, NewFiles files, Change.Compact compact) {
    Layout layout = table.layout();
    var deleted = new RoaringBitmap();
    var survivors = new ArrayList<Integer>();
    long start = 0;
    for (Change.FragmentRead source : compact.sources()) {
      var skipped = new ImmutableRoaringBitmap(source.deleted()).toRoaringBitmap();
      long first = start;
      start += source.physicalRows() - skipped.getCardinality();
      Optional<FragmentMetadata> now = source.in(layout);
      if (now.isEmpty()) {
        deleted.add(first, start);
      } else if (layout.deleted(now.get()).contains(skipped)) {
        survivors.add(source.id());
        RoaringBitmap.andNot(layout.deleted(now.get()), skipped)
            .forEach((int offset) -> deleted.add((int) (first + offset - skipped.rank(offset))));
      } else {
        throw Edit.overtaken();
      }
    }
    // An index that knows the id would point at the wrong rows.
    var segments = new Segments(table);
    Function<Integer, List<Index>> outdated = id -> segments.own(each -> Segments.covers(each, id));
    int id =
        survivors.stream()
            .filter(each -> segments.foreign(segment -> Segments.covers(segment, each)).isEmpty())
            .filter(each -> compact.fingerprint().equals(table.columns().fingerprint()))
            .min(Comparator.comparingInt(each -> outdated.apply(each).size()))
            .orElseThrow(Edit::overtaken);
    Update update =
        Edit.fenced(survivors.stream().filter(each -> each != id).map(Long::valueOf).toList())
            .updatedFragments(List.of(files.delete(table, compact.file().asFragment(id), deleted)))
            .build();
    return new Edit(update, false, outdated.apply(id));
  }

  private Optional<Step.Result> rewrite(Snapshot table, List<FragmentMetadata> run) {
    Optional<Change.StagedFile> written = writeAsOne(table, run);
    if (written.isEmpty()) {
      unmergeable.put(Layout.paths(run.get(0)), true);
    }
    List<Change.FragmentRead> sources =
        run.stream().map(each -> Change.FragmentRead.of(table.layout(), each)).toList();
    return written.map(
        file ->
            new Step.Result(
                new Change.Compact(table.columns().fingerprint(), sources, file),
                file.rows(),
                0,
                file.sizeBytes()));
  }

  /** Empty if the rows are too large for one file, or of a mix that Lance cannot store in one. */
  private static Optional<Change.StagedFile> writeAsOne(
      Snapshot table, List<FragmentMetadata> run) {
    TableSchema columns = table.columns();
    try (var files = new NewFiles(table.folder());
        var source =
            files.portions(
                columns, new Scanner(table, columns.names()).scan(run), Long.MAX_VALUE)) {
      var file = Change.StagedFile.of(files.writeFile(columns, source.next()));
      if (source.hasNext()) {
        return Optional.empty();
      }
      files.awaitDurable();
      files.keep();
      return Optional.of(file);
    } catch (DataException refusal) {
      if (refusal.code() != ErrorCode.UNSUPPORTED) {
        throw refusal;
      }
      return Optional.empty();
    }
  }
}
