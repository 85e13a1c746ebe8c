package io.sediment.tables;

import com.google.common.base.Preconditions;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.TableCommitted;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;
import org.lance.Fragment;

/** One version of a table, open for reading on any thread. Each holder closes it once. */
public final class Snapshot implements AutoCloseable {
  private final TableFolder folder;
  private final Dataset dataset;
  private final long lanceVersion;
  private final TableSchema columns;
  private final Layout layout;
  private final Runnable release;
  private final AtomicInteger holders = new AtomicInteger(1);

  private Snapshot(Snapshot whole) {
    folder = whole.folder;
    dataset = whole.dataset;
    lanceVersion = whole.lanceVersion;
    columns = whole.columns;
    layout = new Layout(folder, List.of());
    release = whole::close;
  }

  private Snapshot(TableFolder folder, Dataset dataset, @Nullable TableSchema known) {
    this.release = dataset::close;
    this.folder = folder;
    this.dataset = dataset;
    this.lanceVersion = dataset.version();
    this.columns = known == null ? TableSchema.of(dataset) : known;
    this.layout =
        new Layout(folder, dataset.getFragments().stream().map(Fragment::metadata).toList());
  }

  static Snapshot of(TableFolder folder, Dataset dataset, @Nullable TableSchema known) {
    try {
      return folder.call(() -> new Snapshot(folder, dataset, known));
    } catch (RuntimeException e) {
      dataset.close();
      throw e;
    }
  }

  /** Adds a holder, unless the last one has closed it. */
  public boolean retain() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  /** The same columns, with nothing in them. It is closed on its own. */
  public Snapshot withoutRows() {
    Preconditions.checkState(retain(), "The snapshot is closed.");
    return new Snapshot(this);
  }

  public long lanceVersion() {
    return lanceVersion;
  }

  public TableSchema columns() {
    return columns;
  }

  public Schema schema() {
    return columns.arrow();
  }

  public long rowCount() {
    return layout.rowCount();
  }

  public int fragmentCount() {
    return layout.fragments().size();
  }

  /** Of the data files that this version reads. */
  public long sizeBytes() {
    return layout.fragments().stream().mapToLong(Layout::sizeBytes).sum();
  }

  /** How many of the column's rows its index covers. Lance scans the others. */
  public long rowsIndexed(String column) {
    return new Segments(this).rowsCovered(column);
  }

  /** The rows stay readable when the snapshot is closed, as do those of the calls below. */
  public Rows scan(Scan scan) {
    return held(new Scanner(this, orAll(scan.columns())).scan(scan));
  }

  /** The rows at these positions, in this order. */
  public Rows take(long[] positions, @Nullable List<String> names) {
    return held(new Scanner(this, orAll(names)).take(positions));
  }

  /** The rows with these keys, in this order. A key that is not there gives none. */
  public Rows get(Rows keys, @Nullable List<String> names) {
    return take(new KeyFinder(this).positions(keys), names);
  }

  /** The position of a row with the first of these keys. */
  public OptionalLong positionOf(Rows key) {
    return LongStream.of(new KeyFinder(this).positions(key)).findFirst();
  }

  /** Empty if the cell is null. */
  public Optional<Blob> blob(String column, long position) {
    if (!columns.isBlob(column)) {
      throw DataException.invalid(
          "Column '%s' holds no blobs. Read it with take or get instead.", column);
    }
    return new Scanner(this, List.of(column)).blob(position);
  }

  public TableCommitted describe(String entry, long version) {
    return new TableCommitted(entry, version, lanceVersion, rowCount(), sizeBytes());
  }

  /** Refuses a table from elsewhere that we could not read and write faithfully. */
  public void checkAdoptable() {
    schema().getFields().forEach(ColumnRules::checkForeign);
    // Its files could be anywhere, also where this server may not read.
    if (layout.fragments().stream().anyMatch(Layout::reachesOut)) {
      throw DataException.of(
          ErrorCode.UNSUPPORTED,
          "The table at %s has files outside that folder. Copy its rows to a new table.",
          folder.url());
    }
  }

  @Override
  public void close() {
    if (holders.decrementAndGet() == 0) {
      release.run();
    }
  }

  TableFolder folder() {
    return folder;
  }

  Dataset dataset() {
    return dataset;
  }

  Layout layout() {
    return layout;
  }

  BufferAllocator allocator() {
    return folder.lance().allocator();
  }

  private List<String> orAll(@Nullable List<String> names) {
    return names == null ? columns.names() : names;
  }

  private Rows held(Rows rows) {
    Preconditions.checkState(retain(), "The snapshot is closed.");
    return Streams.onClose(rows, this::close);
  }
}
