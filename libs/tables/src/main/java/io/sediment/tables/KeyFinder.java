package io.sediment.tables;

import com.google.common.collect.Lists;
import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.lance.FragmentMetadata;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds rows by key. The keys of small fragments are held in memory, as far as the budget goes; the
 * other fragments are asked through Lance and its index.
 */
final class KeyFinder {
  private static final int MAX_KEYS_TO_GET = 1_000_000;

  /** Of a row of the batch, and a row of the table with its key. */
  record Match(int row, long address) {}

  private final Snapshot table;
  private final List<String> key;
  private final List<FragmentMetadata> resident = new ArrayList<>();
  private final List<FragmentMetadata> stored = new ArrayList<>();

  KeyFinder(Snapshot table) {
    this.table = table;
    this.key = table.columns().requireKey();
    long room = table.folder().lance().keys().rowsPerTable();
    // The newest come first, as the index is the least likely to cover them. Half a large table in
    // memory would spare no call to Lance, and would push out the small tables.
    room = table.rowCount() <= room ? room : room / 16;
    for (FragmentMetadata fragment : Lists.reverse(table.layout().fragments())) {
      room -= fragment.getNumRows();
      (room >= 0 ? resident : stored).add(fragment);
    }
    Collections.reverse(stored);
  }

  /** In the order of the batch's rows, and for each in the table's order. No key may be null. */
  List<Match> find(Keys wanted) {
    var matches = new ArrayList<Match>();
    if (wanted.size() == 0) {
      return matches;
    }
    resident.forEach(fragment -> probe(fragment, wanted, matches));
    if (!stored.isEmpty()) {
      search(wanted, matches);
    }
    matches.sort(Comparator.comparingInt(Match::row).thenComparingLong(Match::address));
    return matches;
  }

  /** Takes rows of the key columns, and closes them. */
  long[] positions(Rows keys) {
    LongStream.Builder positions = LongStream.builder();
    try (Rows rows = Conform.to(keys, table.columns().select(key), table.allocator())) {
      long seen = 0;
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        if (seen + batch.getRowCount() > MAX_KEYS_TO_GET) {
          throw DataException.of(
              ErrorCode.TOO_LARGE, "One call may get %,d keys at most.", MAX_KEYS_TO_GET);
        }
        var wanted = new Keys(batch, key);
        wanted.refuseNulls(seen);
        find(wanted).forEach(match -> positions.add(table.layout().positionOf(match.address)));
        seen += batch.getRowCount();
      }
    }
    return positions.build().toArray();
  }

  private void probe(FragmentMetadata fragment, Keys wanted, List<Match> matches) {
    KeyTable offsets = table.folder().lance().keys().of(table, fragment);
    RoaringBitmap deleted = table.layout().deleted(fragment);
    for (int row = 0; row < wanted.size(); row++) {
      for (int at = offsets.first(wanted, row); at != 0; at = offsets.next(at, wanted, row)) {
        if (!deleted.contains(offsets.value(at))) {
          matches.add(new Match(row, Layout.address(fragment.getId(), offsets.value(at))));
        }
      }
    }
  }

  private void search(Keys wanted, List<Match> matches) {
    var rows = new KeyTable(wanted.size());
    IntStream.range(0, wanted.size()).forEach(row -> rows.put(wanted, row, row));
    new Scanner(table, key)
        .visit(
            stored,
            wanted.filter(),
            (batch, addresses) -> {
              var found = new Keys(batch, key);
              for (int i = 0; i < found.size(); i++) {
                int at = found.isNull(i) ? 0 : rows.first(found, i);
                for (; at != 0; at = rows.next(at, found, i)) {
                  matches.add(new Match(rows.value(at), addresses.get(i)));
                }
              }
            });
  }
}
