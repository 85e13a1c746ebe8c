package io.sediment.tables;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.RowBuffer;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.ErrorCode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.lance.FragmentMetadata;
import org.roaringbitmap.RoaringBitmap;

/** Rows added to and removed from a version. A replaced row is removed, and added at the end. */
final class RowEdit implements AutoCloseable {
  private static final int KEYS_PER_LOOKUP = 1 << 16;

  private final Snapshot base;
  private final NewFiles files;
  private final TableSchema columns;
  private final Supplier<KeyFinder> finder;
  private final List<FragmentMetadata> added = new ArrayList<>();
  private final Map<Integer, RoaringBitmap> removed = new TreeMap<>();
  private boolean cleared;

  /** The rows of small writes, which become one fragment, less those that later ones replaced. */
  private final RowBuffer pending;

  private final ListMultimap<Keys.Key, Integer> pendingByKey = ArrayListMultimap.create();
  private final BitSet pendingRemoved = new BitSet();

  RowEdit(Snapshot base, NewFiles files) {
    this.base = base;
    this.files = files;
    this.columns = base.columns();
    this.finder = Suppliers.memoize(() -> new KeyFinder(base));
    this.pending = new RowBuffer(columns.arrow(), base.allocator());
  }

  /** Sees the small writes before it, and changes nothing until it is past refusing. */
  Counts writeSmall(WriteMode mode, Rows given) {
    boolean deletes = mode == WriteMode.DELETE;
    try (VectorSchemaRoot batch =
        Batches.collect(
            fit(given, deletes ? columns.requireKey() : columns.names()), base.allocator())) {
      Keys keys = columns.hasUsableKey() ? new Keys(batch, columns.key()) : new Keys(new long[0]);
      long replaced = 0;
      if (mode != WriteMode.APPEND && (keys.size() > 0 || mode != WriteMode.INSERT)) {
        replaced = displace(mode, keys, 0);
      }
      if (deletes) {
        return new Counts(0, replaced);
      }
      for (int row = 0; row < keys.size(); row++) {
        if (!keys.isNull(row)) {
          pendingByKey.put(keys.key(row), pending.size() + row);
        }
      }
      pending.append(batch, 0, batch.getRowCount());
      return new Counts(batch.getRowCount(), replaced);
    }
  }

  /** A write of any size that is alone in its commit. */
  Counts write(WriteMode mode, Rows given) {
    switch (mode) {
      case DELETE -> displaceAll(mode, fit(given, columns.requireKey()));
      case UPSERT, UPDATE -> {
        Rows rows = fit(given, Batches.names(given.schema()));
        added.addAll(
            files.write(
                columns, new MergedRows(base, rows, mode == WriteMode.UPSERT, this::remove)));
      }
      case APPEND, INSERT, OVERWRITE -> addAll(mode, files.write(columns, given));
    }
    return counts();
  }

  Counts writeFiles(Change.WriteFiles write) {
    if (!write.fingerprint().equals(columns.fingerprint())) {
      throw Edit.overtaken();
    }
    addAll(write.mode(), write.files().stream().map(file -> file.asFragment(0)).toList());
    return counts();
  }

  Counts deleteWhere(String predicate) {
    var scanner = new Scanner(base, List.of());
    scanner.visit(
        base.layout().fragments(),
        scanner.checked(predicate),
        (batch, addresses) ->
            IntStream.range(0, batch.getRowCount()).forEach(row -> remove(addresses.get(row))));
    return counts();
  }

  Edit finish() {
    var gone = new ArrayList<Long>();
    var changed = new ArrayList<FragmentMetadata>();
    Layout layout = base.layout();
    if (cleared) {
      layout.fragments().forEach(fragment -> gone.add((long) fragment.getId()));
    }
    removed.forEach(
        (id, offsets) -> {
          FragmentMetadata fragment = layout.fragment(id).orElseThrow();
          if (offsets.getLongCardinality() == fragment.getNumRows()) {
            gone.add((long) id);
          } else {
            changed.add(
                files.delete(base, fragment, RoaringBitmap.or(layout.deleted(fragment), offsets)));
          }
        });
    writePending();
    return new Edit(
        Edit.fenced(gone).updatedFragments(changed).newFragments(added).build(),
        !(gone.isEmpty() && changed.isEmpty() && added.isEmpty()),
        List.of());
  }

  @Override
  public void close() {
    pending.close();
  }

  private void addAll(WriteMode mode, List<FragmentMetadata> fragments) {
    cleared = mode == WriteMode.OVERWRITE;
    boolean keyed =
        mode == WriteMode.UPSERT || (mode == WriteMode.INSERT && !columns.key().isEmpty());
    if (keyed && base.rowCount() > 0) {
      fragments.forEach(fragment -> displaceAll(mode, keysOf(fragment)));
    }
    added.addAll(fragments);
  }

  private Rows keysOf(FragmentMetadata staged) {
    Rows rows = base.folder().readFile(Layout.paths(staged).get(0), columns.key(), KEYS_PER_LOOKUP);
    return fit(rows, columns.key());
  }

  private void displaceAll(WriteMode mode, Rows keys) {
    try (keys) {
      long seen = 0;
      for (VectorSchemaRoot batch = keys.next(); batch != null; batch = keys.next()) {
        displace(mode, new Keys(batch, columns.key()), seen);
        seen += batch.getRowCount();
      }
    }
  }

  /** Removes the rows that have these keys, or for an insert refuses if there is one. */
  private long displace(WriteMode mode, Keys keys, long rowsBefore) {
    keys.refuseNulls(rowsBefore);
    List<KeyFinder.Match> stored = finder.get().find(keys);
    stored.removeIf(match -> isRemoved(match.address()));
    int[] waiting =
        pendingByKey.isEmpty()
            ? new int[0]
            : IntStream.range(0, keys.size())
                .filter(row -> pendingByKey.containsKey(keys.key(row)))
                .toArray();
    if (mode == WriteMode.INSERT && (!stored.isEmpty() || waiting.length > 0)) {
      throw DataException.of(
              ErrorCode.ALREADY_EXISTS,
              "The table has a row with one of these keys. To replace it, upsert.")
          .quoting("It is %s.", keys.describe(stored.isEmpty() ? waiting[0] : stored.get(0).row()));
    }
    long count = 0;
    for (KeyFinder.Match match : stored) {
      count += remove(match.address()) ? 1 : 0;
    }
    for (int row : waiting) {
      List<Integer> replaced = pendingByKey.removeAll(keys.key(row));
      replaced.forEach(pendingRemoved::set);
      count += replaced.size();
    }
    return count;
  }

  @CanIgnoreReturnValue
  private boolean remove(long address) {
    return removed
        .computeIfAbsent(Layout.fragmentOf(address), id -> new RoaringBitmap())
        .checkedAdd((int) address);
  }

  private boolean isRemoved(long address) {
    RoaringBitmap offsets = removed.get(Layout.fragmentOf(address));
    return offsets != null && offsets.contains((int) address);
  }

  private void writePending() {
    int[] live =
        IntStream.range(0, pending.size()).filter(row -> !pendingRemoved.get(row)).toArray();
    if (live.length == 0) {
      return;
    }
    try (VectorSchemaRoot all = pending.finish()) {
      VectorSchemaRoot batch = Batches.gather(all, live, base.allocator());
      Keys keys = columns.hasUsableKey() ? new Keys(batch, columns.key()) : null;
      FragmentMetadata fragment = files.write(columns, batch);
      if (keys != null) {
        base.folder().lance().keys().remember(fragment, columns.key(), keys);
      }
      added.add(fragment);
    }
  }

  private Rows fit(Rows rows, List<String> names) {
    return Conform.to(rows, columns.select(names), base.allocator());
  }

  private Counts counts() {
    return new Counts(
        added.stream().mapToLong(FragmentMetadata::getPhysicalRows).sum(),
        cleared
            ? base.rowCount()
            : removed.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum());
  }
}
