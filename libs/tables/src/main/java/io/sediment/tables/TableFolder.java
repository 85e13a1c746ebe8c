package io.sediment.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import io.sediment.rows.Conform;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.storage.ObjectStore;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StoredObject;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.lance.CommitBuilder;
import org.lance.Dataset;
import org.lance.ReadOptions;
import org.lance.Transaction;
import org.lance.file.LanceFileReader;
import org.lance.operation.Operation;
import org.lance.operation.Overwrite;
import org.lance.operation.Update;

/** The folder or S3 prefix of one Lance table: opens its versions, and commits new ones. */
public final class TableFolder {
  private static final String VERSIONS = "_versions";
  private static final String MANIFEST = ".manifest";
  private static final byte[] MANIFEST_END = "LANC".getBytes(UTF_8);

  private final Lance lance;
  private final ObjectUrl url;
  private final Map<String, String> options;

  TableFolder(Lance lance, ObjectUrl url, Map<String, String> options) {
    this.lance = lance;
    this.url = url;
    this.options = options;
  }

  public ObjectUrl url() {
    return url;
  }

  public Snapshot open(long lanceVersion) {
    return Snapshot.of(this, load(new ReadOptions.Builder().setVersion(lanceVersion)), null);
  }

  public Snapshot openNewest() {
    ForeignManifests.checkNewest(this);
    return open(newestVersion());
  }

  public long newestVersion() {
    try (Dataset newest = load(new ReadOptions.Builder())) {
      return newest.version();
    }
  }

  /** Makes a table, with the rows of the stream, where there is none. */
  public Snapshot create(TableSchema schema, Rows rows, boolean checkKeys) {
    try (rows;
        var files = new NewFiles(this)) {
      Stream.of("data", VERSIONS).map(this::file).forEach(lance.store()::createFolder);
      Overwrite operation =
          Overwrite.builder()
              .schema(schema.forLance())
              .fragments(
                  files.write(
                      schema,
                      UniqueKeys.check(
                          checkKeys ? schema.key() : List.of(),
                          Conform.to(Batches.borrow(rows), schema.arrow(), lance.allocator()))))
              .build();
      files.awaitDurable();
      var commit = new CommitBuilder(uri(), lance.allocator()).storageFormat("v2_1").maxRetries(0);
      files.keep();
      try (Dataset created = execute(commit, 0, operation, Map.of())) {
        return open(created.version());
      }
    }
  }

  /** Deletes a table that nothing refers to yet. */
  public void discard() {
    lance.store().deleteFolder(url);
  }

  /**
   * Commits on top of that version, durably. After a failure the commit may yet have landed, which
   * only reading the newer versions can tell.
   */
  Snapshot commit(Snapshot base, Operation operation, Map<String, String> properties) {
    Dataset next =
        execute(new CommitBuilder(base.dataset()), base.lanceVersion(), operation, properties);
    boolean sameColumns = operation instanceof Update && next.version() == base.lanceVersion() + 1;
    return Snapshot.of(this, next, sameColumns ? base.columns() : null);
  }

  /** Lance syncs nothing, so this comes before any version is reported. */
  void syncManifest(long lanceVersion) {
    if (!url.isRemote()) {
      manifest(lanceVersion).ifPresent(manifest -> lance.store().sync(manifest.url()));
    }
  }

  Optional<StoredObject> manifest(long lanceVersion) {
    String newestFirst = Strings.padStart(Long.toUnsignedString(~lanceVersion), 20, '0');
    // Tables from older releases of Lance number their manifests plainly.
    return lance
        .store()
        .stat(file(VERSIONS + "/" + newestFirst + MANIFEST))
        .or(() -> lance.store().stat(file(VERSIONS + "/" + lanceVersion + MANIFEST)));
  }

  /** Makes durable what Lance wrote to a new folder, and returns its size in bytes. */
  long syncFolder(String parent, String name) {
    ObjectStore store = lance.store();
    List<StoredObject> files;
    try (Stream<StoredObject> listed = store.list(file(parent + "/" + name))) {
      files = listed.toList();
    }
    files.forEach(each -> store.sync(each.url()));
    store.sync(file(parent + "/" + name));
    store.sync(file(parent));
    return files.stream().mapToLong(StoredObject::sizeBytes).sum();
  }

  /** Reads a data file that no version refers to yet. */
  Rows readFile(String path, List<String> columns, int batchRows) {
    LanceFileReader file =
        call(
            () ->
                LanceFileReader.open(file("data/" + path).toString(), options, lance.allocator()));
    return Streams.onClose(
        rows(() -> file.readAll(columns, null, batchRows)),
        () ->
            call(
                () -> {
                  file.close();
                  return path;
                }));
  }

  /** Says what a failure means, also if it comes in mid-stream. */
  Rows rows(Callable<ArrowReader> open) {
    Rows rows = call(() -> Streams.of(open.call()));
    return Batches.from(rows.schema(), () -> call(rows::next), rows::close);
  }

  /**
   * Power can fail after Lance has published a manifest and before we sync it. Such a commit was
   * never reported, so it can go.
   */
  void discardTornManifest(long loggedLanceVersion) {
    Optional<StoredObject> newest = Optional.empty();
    for (long version = loggedLanceVersion + 1; manifest(version).isPresent(); version++) {
      newest = manifest(version);
    }
    newest.filter(this::isTorn).ifPresent(manifest -> lance.store().delete(manifest.url()));
  }

  ObjectUrl file(String key) {
    return url.resolve(key);
  }

  String uri() {
    return url.toString();
  }

  Map<String, String> options() {
    return options;
  }

  Lance lance() {
    return lance;
  }

  <T> T call(Callable<T> work) {
    return LanceErrors.call(url, work);
  }

  private Dataset load(ReadOptions.Builder read) {
    return call(
        () ->
            Dataset.open()
                .allocator(lance.allocator())
                .uri(uri())
                .readOptions(read.setStorageOptions(options).build())
                .session(lance.session())
                .build());
  }

  private Dataset execute(
      CommitBuilder commit, long readVersion, Operation operation, Map<String, String> properties) {
    try (Transaction transaction =
        new Transaction.Builder()
            .readVersion(readVersion)
            .operation(operation)
            .transactionProperties(properties)
            .build()) {
      // A table from elsewhere may ask Lance to delete old versions with each commit.
      Dataset next =
          call(() -> commit.writeParams(options).skipAutoCleanup(true).execute(transaction));
      syncManifest(next.version());

      return next;
    }
  }

  private boolean isTorn(StoredObject manifest) {
    byte[] bytes = lance.store().readAll(manifest.url(), manifest.sizeBytes());
    int end = bytes.length - MANIFEST_END.length;
    return end < 0 || !Arrays.equals(Arrays.copyOfRange(bytes, end, bytes.length), MANIFEST_END);
  }
}
