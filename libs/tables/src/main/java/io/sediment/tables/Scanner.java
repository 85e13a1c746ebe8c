package io.sediment.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.lance.FragmentMetadata;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.ScanOptions;

/** Reads some columns of a snapshot, in batches of bounded size. */
final class Scanner {
  static final String ADDRESS = "_rowaddr";

  /**
   * For each column that a scan names, Lance compares all the table's columns with one another: 100
   * ms with 2,000 of them. Beyond this many comparisons, it is quicker to scan for addresses and
   * take those.
   */
  private static final long MAX_PROJECTION_COST = 1_000_000;

  private final Snapshot table;
  private final List<String> names;
  private final Schema schema;
  private final BatchSizes sizes;
  private final boolean hasBlobs;

  /** Takes the live rows of a batch. */
  @FunctionalInterface
  interface Visitor {
    void visit(VectorSchemaRoot batch, UInt8Vector addresses);
  }

  Scanner(Snapshot table, List<String> names) {
    this.table = table;
    this.names = names;
    this.schema = table.columns().select(names);
    this.sizes = new BatchSizes(schema);
    this.hasBlobs = names.stream().anyMatch(table.columns()::isBlob);
  }

  Rows scan(Scan scan) {
    Layout layout = table.layout();
    List<FragmentMetadata> fragments = layout.fragments();
    String filter = scan.where() == null ? null : checked(scan.where());
    long offset = scan.offset();
    if (filter == null && offset > 0) {
      int first = layout.indexAt(Math.min(offset, layout.rowCount()));
      fragments = fragments.subList(first, fragments.size());
      offset -= layout.start(first);
    }
    long end = LongMath.saturatedAdd(offset, scan.limit());
    Rows rows = scan(fragments, filter, end);
    return offset == 0 && end == Long.MAX_VALUE
        ? rows
        : Portions.window(rows, offset, scan.limit());
  }

  Rows scan(List<FragmentMetadata> fragments) {
    return scan(fragments, null, Long.MAX_VALUE);
  }

  /** Shows the matching rows with their addresses. Blobs are not fetched. */
  void visit(List<FragmentMetadata> fragments, @Nullable String filter, Visitor visitor) {
    for (BatchSizes.Run run : sizes.runs(fragments)) {
      try (Rows rows = scanStored(options(run, filter), true)) {
        for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
          visitor.visit(batch, (UInt8Vector) batch.getVector(ADDRESS));
        }
      }
    }
  }

  /** Translates a predicate, and has Lance check it even if there are no rows to try it on. */
  String checked(String predicate) {
    String filter = Predicates.forLance(predicate);
    PredicateRules.check(filter, table.columns());
    if (table.fragmentCount() == 0) {
      open(new ScanOptions.Builder().filter(filter)).close();
    }
    return filter;
  }

  Rows take(long[] positions) {
    Layout layout = table.layout();
    int batchRows = Integer.MAX_VALUE;
    var touched = new BitSet();
    for (long position : positions) {
      checkPosition(position);
      touched.set(layout.indexAt(position));
    }
    for (int index : touched.stream().toArray()) {
      batchRows = Math.min(batchRows, sizes.rowsPerBatch(layout.fragments().get(index)));
    }
    return concat(
        Lists.partition(Longs.asList(positions), batchRows),
        part -> {
          Rows stored = takeStored(part);
          return hasBlobs
              ? new BlobRows(table, schema, stored, (batch, row) -> part.get(row))
              : stored;
        });
  }

  Optional<Blob> blob(long position) {
    checkPosition(position);
    try (Rows stored = takeStored(List.of(position))) {
      var descriptors = (StructVector) requireNonNull(stored.next()).getVector(0);
      return Blob.isNull(descriptors, 0)
          ? Optional.empty()
          : Optional.of(new Blob(table, names.get(0), position, Blob.size(descriptors, 0)));
    }
  }

  private Rows scan(List<FragmentMetadata> fragments, @Nullable String filter, long limit) {
    return concat(
        sizes.runs(fragments),
        run -> {
          ScanOptions.Builder options = options(run, filter);
          Rows stored =
              scanStored(limit == Long.MAX_VALUE ? options : options.limit(limit), hasBlobs);
          return hasBlobs ? new BlobRows(table, schema, stored, this::positionIn) : stored;
        });
  }

  private void checkPosition(long position) {
    if (position < 0 || position >= table.rowCount()) {
      throw DataException.invalid(
          "There is no row at position %d: the table has %,d rows, counted from 0.",
          position, table.rowCount());
    }
  }

  private long positionIn(VectorSchemaRoot batch, int row) {
    return table.layout().positionOf(((UInt8Vector) batch.getVector(ADDRESS)).get(row));
  }

  private <T> Rows concat(List<T> parts, Function<T, Rows> read) {
    return Streams.concat(
        schema,
        Iterators.transform(
            parts.iterator(),
            part -> () -> Conform.to(read.apply(part), schema, table.allocator())));
  }

  private ScanOptions.Builder options(BatchSizes.Run run, @Nullable String filter) {
    var options =
        new ScanOptions.Builder()
            .fragmentIds(run.fragments())
            .batchSize(run.batchRows())
            .batchReadahead(4);
    return filter == null
        ? options
        : options.filter(filter).useScalarIndex(!Predicates.matchesPattern(filter));
  }

  private Rows scanStored(ScanOptions.Builder options, boolean withAddresses) {
    long width = table.schema().getFields().size();
    // Under a filter, Lance reads a nested column's narrow fields first and its others later.
    // Joining the two makes null lists empty, or ends the process.
    boolean splits =
        options.build().getFilter().isPresent()
            && schema.getFields().stream().anyMatch(ColumnRules::isNested);
    if (!splits && names.size() == width) {
      return open(options.withRowAddress(withAddresses));
    }
    if (!splits && names.size() * width * width <= MAX_PROJECTION_COST) {
      return open(options.columns(names).withRowAddress(withAddresses));
    }
    Rows addresses = open(options.columns(List.of()).withRowAddress(true));
    Schema taken = takenSchema();
    Schema result =
        withAddresses
            ? new Schema(Iterables.concat(taken.getFields(), addresses.schema().getFields()))
            : taken;
    var spare = new Cursor.Spare();
    return Streams.onClose(
        Batches.map(
            addresses,
            result,
            batch -> {
              List<Long> positions =
                  IntStream.range(0, batch.getRowCount())
                      .mapToObj(row -> positionIn(batch, row))
                      .toList();
              return Batches.join(
                  result,
                  spare.hold(Batches.collect(takeStored(positions), table.allocator())),
                  batch);
            }),
        spare::close);
  }

  /** As Lance gives the columns, with descriptors for blobs. */
  private Schema takenSchema() {
    try (Rows first = takeStored(List.of(0L))) {
      return first.schema();
    }
  }

  private Rows takeStored(List<Long> positions) {
    return table.folder().rows(() -> table.dataset().take(positions, names));
  }

  private Rows open(ScanOptions.Builder options) {
    return table
        .folder()
        .rows(
            () -> {
              // The stream outlives its scanner.
              try (LanceScanner scanner = table.dataset().newScan(options.build())) {
                return scanner.scanBatches();
              }
            });
  }
}
