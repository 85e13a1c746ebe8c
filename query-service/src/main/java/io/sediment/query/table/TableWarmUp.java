package io.sediment.query.table;

import io.quarkus.runtime.StartupEvent;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.catalog.Entries;
import io.sediment.rows.DataException;
import io.sediment.storage.StorageException;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;

/** Loading Lance takes a second, so a catalog that has tables does it while the server starts. */
@Singleton
final class TableWarmUp {
  private static final Logger LOG = Logger.getLogger(TableWarmUp.class);

  private final Entries entries;
  private final TableReads reads;

  TableWarmUp(Entries entries, TableReads reads) {
    this.entries = entries;
    this.reads = reads;
  }

  void start(@Observes StartupEvent start) {
    Threads.start("table-warm-up", this::run);
  }

  private void run() {
    try {
      entries.lastChangedTable().ifPresent(entry -> reads.open(entry, null).close());
    } catch (CatalogException | DataException | StorageException e) {
      LOG.debug("The first call will report this, if it lasts", e);
    }
  }
}
