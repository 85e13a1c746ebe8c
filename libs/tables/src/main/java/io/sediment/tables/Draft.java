package io.sediment.tables;

import org.jspecify.annotations.Nullable;

/** The requests that one commit will decide, applied in order to the version before it. */
final class Draft implements AutoCloseable {
  private final Snapshot base;
  private final NewFiles files;
  private final RowEdit rows;
  private @Nullable Edit other;

  Draft(Snapshot base) {
    this.base = base;
    this.files = new NewFiles(base.folder());
    this.rows = new RowEdit(base, files);
  }

  /** Whether it can share a commit. Such a change leaves the draft as it was if it is refused. */
  static boolean groups(Tickets.Ticket ticket, TableSchema columns) {
    return ticket.small()
        && ticket.change() instanceof Change.WriteRows write
        && switch (write.mode()) {
          case APPEND, INSERT, DELETE -> true;
          case UPSERT -> ticket.columns().containsAll(columns.names());
          case OVERWRITE, UPDATE -> false;
        };
  }

  Counts apply(Tickets.Ticket ticket) {
    Change change = ticket.change();
    if (change instanceof Change.WriteRows write) {
      return groups(ticket, base.columns())
          ? rows.writeSmall(write.mode(), ticket.rows())
          : rows.write(write.mode(), ticket.rows());
    }
    if (change instanceof Change.WriteFiles write) {
      return rows.writeFiles(write);
    }
    if (change instanceof Change.DeleteWhere delete) {
      return rows.deleteWhere(delete.predicate());
    }
    var columns = new ColumnEdit(base, files);
    if (change instanceof Change.AddColumns) {
      other = columns.add(ticket.rows());
    } else if (change instanceof Change.FillColumns) {
      other = columns.fill(ticket.rows());
    } else if (change instanceof Change.RenameColumn rename) {
      other = columns.rename(rename);
    } else if (change instanceof Change.DropColumn drop) {
      other = columns.drop(drop);
    } else if (change instanceof Change.SetIndex index) {
      other = columns.setIndex(index);
    } else if (change instanceof Change.Compact compact) {
      other = Compaction.edit(base, files, compact);
    } else if (change instanceof Change.ExtendIndex extend) {
      other = Indexing.edit(base, extend);
    } else {
      throw new IllegalStateException("No edit for " + change.action());
    }
    return new Counts(columns.rowsFilled(), 0);
  }

  /** Returns once its files are durable. From then on they are kept, whatever comes of it. */
  Edit finish() {
    Edit edit = other == null ? rows.finish() : other;
    files.awaitDurable();
    files.keep();
    return edit;
  }

  @Override
  public void close() {
    try (files) {
      rows.close();
    }
  }
}
