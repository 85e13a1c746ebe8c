package io.sediment.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sediment.rows.Conform;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.storage.ObjectStore;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StorageException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.lance.Fragment;
import org.lance.FragmentMetadata;
import org.lance.WriteFragmentBuilder;
import org.lance.WriteParams;
import org.lance.fragment.DataFile;
import org.roaringbitmap.RoaringBitmap;

/**
 * The files that one change adds to a table's folder. Each is synced while the next is written, and
 * closing deletes them all unless something now depends on them.
 */
final class NewFiles implements AutoCloseable {
  /** A delete rewrites its fragment's deletion file, so this bounds what a small write costs. */
  static final int FRAGMENT_ROWS = 1 << 17;

  /** Before compression, so that it also bounds any batch that is read back. */
  static final long FRAGMENT_BYTES = 256L << 20;

  private static final long BATCH_BYTES = 16L << 20;

  /** A fragment up to this size is taken into memory, and encoded while the next ones arrive. */
  private static final long HELD_BYTES = 32L << 20;

  private static final int FILES_AT_ONCE = 2;

  private final TableFolder folder;
  private final ObjectStore store;
  private final Queue<ObjectUrl> written = new ConcurrentLinkedQueue<>();
  private final Queue<CompletableFuture<Void>> underWay = new ConcurrentLinkedQueue<>();

  NewFiles(TableFolder folder) {
    this.folder = folder;
    this.store = folder.lance().store();
  }

  TableFolder folder() {
    return folder;
  }

  /** Writes all the table's columns as new fragments, and closes the rows. */
  List<FragmentMetadata> write(TableSchema schema, Rows rows) {
    var fragments = new ArrayList<CompletableFuture<FragmentMetadata>>();
    try (var source = portions(schema, rows, FRAGMENT_ROWS)) {
      while (source.hasNext()) {
        if (fragments.size() > FILES_AT_ONCE) {
          await(fragments.get(fragments.size() - 1 - FILES_AT_ONCE));
        }
        var held = new HeldRows(source.next(), HELD_BYTES, folder.lance().allocator());
        Supplier<FragmentMetadata> write =
            () -> {
              try (held) {
                return writeFile(schema, held);
              }
            };
        fragments.add(
            held.isWhole()
                ? CompletableFuture.supplyAsync(write, folder.lance().io())
                : CompletableFuture.completedFuture(write.get()));
      }
      return fragments.stream().map(NewFiles::await).toList();
    } finally {
      fragments.forEach(fragment -> fragment.exceptionally(reported -> null).join());
    }
  }

  /**
   * Writes one batch as one fragment, and closes it. For a few rows this is much quicker than a
   * stream, whose every call attaches a thread to the JVM.
   */
  FragmentMetadata write(TableSchema schema, VectorSchemaRoot batch) {
    BufferAllocator allocator = folder.lance().allocator();
    int count = batch.getRowCount();
    try (Rows fitted = Conform.to(Streams.of(batch), schema.forLance(), allocator);
        ArrowReader reader = Streams.asReader(ListEncodings.choose(fitted, allocator), allocator)) {
      reader.loadNextBatch();
      Preconditions.checkState(reader.getVectorSchemaRoot().getRowCount() == count);
      return execute(schema, Fragment.write().data(reader.getVectorSchemaRoot()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Cuts the rows into what {@link #writeFile} takes. */
  Portions portions(TableSchema schema, Rows rows, long maxRows) {
    return new Portions(fit(rows, schema.forLance()), maxRows, FRAGMENT_BYTES);
  }

  /** Returns the fragment with exactly the rows at these offsets deleted. */
  FragmentMetadata delete(Snapshot base, FragmentMetadata fragment, RoaringBitmap offsets) {
    return folder.lance().deletions().write(this, base.lanceVersion(), fragment, offsets);
  }

  /** Writes some columns as one file, and closes the rows. */
  DataFile writeColumns(TableSchema schema, List<String> columns, Rows rows) {
    try (Rows fitted = fit(rows, schema.forLance(columns))) {
      return writeFile(schema, fitted).getFiles().get(0);
    }
  }

  void create(ObjectUrl url, byte[] content) {
    written.add(url);
    start(() -> store.create(url, new ByteArrayInputStream(content), content.length));
  }

  /** Takes charge of a file that Lance wrote. */
  private void adopt(ObjectUrl url) {
    written.add(url);
    start(() -> store.sync(url));
  }

  void awaitDurable() {
    underWay.forEach(NewFiles::await);
  }

  /** Call it before anything may come to refer to the files: in doubt, they stay. */
  void keep() {
    written.clear();
  }

  @Override
  public void close() {
    underWay.forEach(work -> work.exceptionally(reported -> null).join());
    try {
      written.forEach(store::delete);
    } catch (StorageException outage) {
      // No version refers to them, so they only take up room.
    }
  }

  @CanIgnoreReturnValue
  private static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  private void start(Runnable work) {
    underWay.add(CompletableFuture.runAsync(work, folder.lance().io()));
  }

  private Rows fit(Rows rows, Schema stored) {
    BufferAllocator allocator = folder.lance().allocator();
    return Streams.rebatch(Conform.to(rows, stored, allocator), BATCH_BYTES, allocator);
  }

  FragmentMetadata writeFile(TableSchema schema, Rows rows) {
    try (Rows marked = ListEncodings.choose(rows, folder.lance().allocator())) {
      return encode(schema, marked);
    }
  }

  private FragmentMetadata encode(TableSchema schema, Rows rows) {
    BufferAllocator allocator = folder.lance().allocator();
    var source = new FailureKeeper(rows);
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      Data.exportArrayStream(allocator, Streams.asReader(source, allocator), stream);
      return execute(schema, Fragment.write().data(stream));
    } finally {
      source.rethrow();
    }
  }

  private FragmentMetadata execute(TableSchema schema, WriteFragmentBuilder write) {
    // To append, Lance would list every version just to learn the field ids, which we give it.
    write
        .mode(WriteParams.WriteMode.CREATE)
        .datasetUri(folder.uri())
        .storageOptions(folder.options())
        .allocator(folder.lance().allocator())
        .maxRowsPerFile(Integer.MAX_VALUE)
        .dataStorageVersion(schema.fileFormat());
    FragmentMetadata fragment =
        requireNonNull(Iterables.getOnlyElement(folder.call(write::execute)));
    Layout.paths(fragment).forEach(path -> adopt(folder.file("data/" + path)));
    return fragment;
  }

  /**
   * Lance pulls the rows on its own threads. A failure would come back as mere text, and leave half
   * a file of unknown name; so Lance sees an end, and the failure is thrown afterwards.
   */
  private static final class FailureKeeper implements Rows {
    private final Rows rows;
    private volatile @Nullable Throwable failure;

    FailureKeeper(Rows rows) {
      this.rows = rows;
    }

    @Override
    public Schema schema() {
      return rows.schema();
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
      try {
        return failure == null ? rows.next() : null;
      } catch (RuntimeException | Error e) {
        failure = e;
        return null;
      }
    }

    @Override
    public void close() {}

    void rethrow() {
      Throwable thrown = failure;
      if (thrown != null) {
        Throwables.throwIfUnchecked(thrown);
      }
    }
  }
}
