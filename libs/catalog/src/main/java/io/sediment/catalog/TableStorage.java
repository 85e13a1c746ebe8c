package io.sediment.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import io.sediment.platform.storage.Storage;
import io.sediment.rrd.Ipc;
import io.sediment.storage.ObjectUrl;
import io.sediment.tables.Lance;
import io.sediment.tables.Snapshot;
import io.sediment.tables.TableFolder;
import io.sediment.tables.Tickets;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where tables and tickets are, and the versions that this process has open. */
@Singleton
public final class TableStorage {
  private record Version(ObjectUrl table, long lanceVersion) {}

  private final Storage storage;
  private final Lance lance;
  private final Tickets tickets;

  /** It is one of each snapshot's holders. Guava's, since that one evicts strictly by age. */
  private final com.google.common.cache.Cache<Version, Snapshot> open =
      com.google.common.cache.CacheBuilder.newBuilder()
          .maximumSize(128)
          .expireAfterAccess(Duration.ofMinutes(10))
          .<Version, Snapshot>removalListener(removal -> requireNonNull(removal.getValue()).close())
          .build();

  TableStorage(Storage storage) {
    this.storage = storage;
    lance =
        new Lance(
            storage.store(),
            storage.s3Settings(),
            Ipc.ALLOCATOR,
            Runtime.getRuntime().maxMemory() / 5);
    tickets = new Tickets(lance, storage.own("tickets"));
  }

  public Tickets tickets() {
    return tickets;
  }

  public TableFolder folder(String id, @Nullable String url) {
    return lance.folder(
        url == null ? storage.own("tables/" + id + ".lance") : ObjectUrl.parse(url));
  }

  public TableFolder folder(StoredTable table) {
    return folder(table.id(), table.url());
  }

  /** The caller closes it. */
  public Snapshot open(StoredTable table, long lanceVersion) {
    TableFolder folder = folder(table);
    Snapshot cached = open.getIfPresent(new Version(folder.url(), lanceVersion));
    if (cached != null && cached.retain()) {
      return cached;
    }
    Snapshot snapshot = folder.open(lanceVersion);
    share(folder, snapshot);
    return snapshot;
  }

  public Snapshot openHead(StoredTable table) {
    return open(table, table.head().getLanceVersion());
  }

  /** Saves the readers in this process from opening it again. */
  public void share(TableFolder folder, Snapshot snapshot) {
    Preconditions.checkState(snapshot.retain());
    open.put(new Version(folder.url(), snapshot.lanceVersion()), snapshot);
    // A busy table would otherwise push out all others.
    open.invalidate(new Version(folder.url(), snapshot.lanceVersion() - 4));
  }
}
