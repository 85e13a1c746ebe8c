package io.sediment.tables;

import static java.util.Objects.requireNonNull;

import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.RowBuffer;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.storage.ObjectUrl;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.lance.FragmentMetadata;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes some columns anew for the fragments that given rows belong to. The rows come in any order,
 * so they go to a scratch table, and are taken from it in the order of each fragment.
 */
final class Backfill implements AutoCloseable {
  /** Each costs eight bytes of the heap. */
  private static final int MAX_ROWS = 20_000_000;

  private static final int BATCH_ROWS = 8192;

  private final Snapshot table;
  private final TableSchema next;
  private final List<String> names;
  private final Schema schema;
  private final TableFolder scratchFolder;
  private @Nullable Snapshot scratch;

  /** For each fragment: an offset in it in the high half, and a given row in the low. */
  private final Map<Integer, LongStream.Builder> places = new TreeMap<>();

  private int rowsGiven;
  private long rowsPlaced;

  Backfill(Snapshot table, TableSchema next, List<String> names) {
    this.table = table;
    this.next = next;
    this.names = names;
    this.schema = next.select(names);
    Path folder = Path.of(System.getProperty("java.io.tmpdir"), "backfill-" + UUID.randomUUID());
    this.scratchFolder = table.folder().lance().folder(ObjectUrl.of(folder));
  }

  /** Returns how many of the table's rows get a value. Keys that it lacks are dropped. */
  long load(Rows given) {
    try (var source = new Cursor(given)) {
      if (source.available() == 0) {
        return 0;
      }
      List<String> key = table.columns().requireKey();
      if (!Batches.names(given.schema()).containsAll(key)) {
        throw DataException.invalid("To fill a column, the rows need the key %s too.", key);
      }
      Schema keyed = next.select(Stream.concat(key.stream(), names.stream()).toList());
      var finder = new KeyFinder(table);
      Rows placed =
          Batches.map(
              Conform.to(source.rest(), keyed, table.allocator()),
              keyed,
              batch -> {
                place(finder, new Keys(batch, key));
                return batch;
              });
      scratch = scratchFolder.create(TableSchema.define(keyed, key), placed, false);
      return rowsPlaced;
    }
  }

  /** Returns the fragments that have a new file, by id. */
  Map<Integer, FragmentMetadata> write(NewFiles files) {
    var filled = new TreeMap<Integer, FragmentMetadata>();
    places.forEach(
        (id, unsorted) -> {
          FragmentMetadata fragment = table.layout().fragment(id).orElseThrow();
          var rows = new FragmentRows(fragment, unsorted.build().sorted().toArray());
          filled.put(
              id, Fragments.with(fragment, files.writeColumns(next, names, rows), next.ids(names)));
        });
    return filled;
  }

  @Override
  public void close() {
    if (scratch != null) {
      scratch.close();
    }
    scratchFolder.discard();
  }

  private void place(KeyFinder finder, Keys keys) {
    if (keys.size() > MAX_ROWS - rowsGiven) {
      throw DataException.of(
          ErrorCode.TOO_LARGE, "One request can fill %,d rows at most. Split it up.", MAX_ROWS);
    }
    for (KeyFinder.Match match : finder.find(keys)) {
      places
          .computeIfAbsent(Layout.fragmentOf(match.address()), id -> LongStream.builder())
          .add(match.address() << Integer.SIZE | (rowsGiven + match.row()));
      rowsPlaced++;
    }
    rowsGiven += keys.size();
  }

  /** A value for each row of a fragment, deleted ones too: the given one, the old one, or null. */
  private final class FragmentRows implements Rows {
    private final long[] sorted;
    private final int length;
    private final RoaringBitmap deleted;
    private final Cursor given;
    private final @Nullable Cursor old;
    private final VectorSchemaRoot filler;
    private final RowBuffer buffer = new RowBuffer(schema, table.allocator());
    private final Cursor.Spare spare = new Cursor.Spare();
    private int offset;
    private int taken;

    FragmentRows(FragmentMetadata fragment, long[] sorted) {
      this.sorted = sorted;
      length = (int) fragment.getPhysicalRows();
      deleted = table.layout().deleted(fragment);
      long[] positions = LongStream.of(sorted).map(place -> (int) place).toArray();
      given = new Cursor(requireNonNull(scratch).take(positions, names));
      boolean exists = table.columns().names().containsAll(names);
      old = exists ? new Cursor(new Scanner(table, names).scan(List.of(fragment))) : null;
      // Where a column may not be null, a deleted row gets a copy of any value.
      filler =
          schema.getFields().stream().allMatch(Field::isNullable)
              ? Batches.nulls(schema, table.allocator())
              : Batches.gather(given.batch(), new int[] {0}, table.allocator());
    }

    @Override
    public Schema schema() {
      return schema;
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
      // Ending with a source's batch keeps this one about as small.
      boolean sourceSpent = false;
      for (; offset < length && buffer.size() < BATCH_ROWS && !sourceSpent; offset++) {
        Cursor stored = deleted.contains(offset) ? null : old;
        boolean isGiven = taken < sorted.length && sorted[taken] >>> Integer.SIZE == offset;
        Cursor source = isGiven ? given : stored;
        if (source == null) {
          buffer.append(filler, 0, 1);
        } else {
          buffer.append(source.batch(), source.row(), 1);
        }
        if (isGiven) {
          taken++;
          sourceSpent = given.step();
        }
        sourceSpent |= stored != null && stored.step();
      }
      return buffer.size() == 0 ? null : spare.hold(buffer.finish());
    }

    @Override
    public void close() {
      try (given;
          old;
          filler;
          buffer) {
        spare.close();
      }
    }
  }
}
