package io.sediment.tables;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.lance.FragmentMetadata;
import org.roaringbitmap.RoaringBitmap;

/** The keys of fragments, in memory. A fragment's files never change, so neither do its keys. */
final class FragmentKeys {
  /** It lacks the rows that were deleted when it was read, so it suits no earlier version. */
  private record Loaded(KeyTable offsets, RoaringBitmap lacking) {}

  /** The name of a data file is random, and so unique across tables. */
  private record Source(List<String> files, List<String> key) {}

  private final long budgetBytes;
  private final Cache<Source, Loaded> cache;

  FragmentKeys(long budgetBytes) {
    this.budgetBytes = budgetBytes;
    cache =
        Caffeine.newBuilder()
            .maximumWeight(budgetBytes)
            .<Source, Loaded>weigher(
                (source, loaded) ->
                    Ints.saturatedCast(
                        1000 + (long) loaded.offsets.size() * KeyTable.BYTES_PER_KEY))
            .expireAfterAccess(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();
  }

  /** How many rows of one table are worth holding. */
  long rowsPerTable() {
    return budgetBytes * 3 / 4 / KeyTable.BYTES_PER_KEY;
  }

  KeyTable of(Snapshot table, FragmentMetadata fragment) {
    RoaringBitmap deleted = table.layout().deleted(fragment);
    var source = new Source(Layout.paths(fragment), table.columns().key());
    Loaded loaded = cache.get(source, absent -> load(table, fragment, deleted));
    if (!loaded.lacking.isEmpty() && !deleted.contains(loaded.lacking)) {
      loaded = load(table, fragment, deleted);
      cache.put(source, loaded);
    }
    return loaded.offsets;
  }

  /** Saves reading back a fragment that was just written. */
  void remember(FragmentMetadata fragment, List<String> key, Keys keys) {
    var offsets = new KeyTable(keys.size());
    put(offsets, keys, row -> row);
    cache.put(new Source(Layout.paths(fragment), key), new Loaded(offsets, new RoaringBitmap()));
  }

  private static Loaded load(Snapshot table, FragmentMetadata fragment, RoaringBitmap deleted) {
    List<String> key = table.columns().key();
    var offsets = new KeyTable((int) fragment.getNumRows());
    new Scanner(table, key)
        .visit(
            List.of(fragment),
            null,
            (batch, addresses) ->
                put(offsets, new Keys(batch, key), row -> (int) addresses.get(row)));
    return new Loaded(offsets, deleted);
  }

  private static void put(KeyTable offsets, Keys keys, IntUnaryOperator offsetOfRow) {
    for (int row = 0; row < keys.size(); row++) {
      if (!keys.isNull(row)) {
        offsets.put(keys, row, offsetOfRow.applyAsInt(row));
      }
    }
  }
}
