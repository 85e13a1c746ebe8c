package io.sediment.tables;

import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.RowBuffer;
import io.sediment.rows.Rows;
import io.sediment.rows.Sizes;
import io.sediment.rows.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Does for a write all that needs no writer: checks its rows against the table's columns and one
 * another, and stores them. Each call closes its rows.
 */
public final class Staging {
  private final Snapshot table;
  private final TableSchema columns;
  private final Tickets tickets;

  public Staging(Snapshot table, Tickets tickets) {
    this.table = table;
    this.columns = table.columns();
    this.tickets = tickets;
  }

  public TableSchema columns() {
    return columns;
  }

  /** With {@code checkKeys} off, as for Rerun's clients, an overwrite may repeat a key. */
  public Tickets.Stub write(WriteMode mode, boolean checkKeys, Rows given) {
    try (given) {
      List<String> names =
          switch (mode) {
            case APPEND, INSERT, OVERWRITE -> columns.names();
            case UPSERT, UPDATE -> keyAnd(namesOf(given));
            case DELETE -> columns.requireKey();
          };
      boolean unique =
          switch (mode) {
            case APPEND, DELETE -> false;
            case OVERWRITE -> checkKeys;
            case INSERT, UPSERT, UPDATE -> true;
          };
      Rows fitted = Conform.to(Batches.borrow(given), columns.select(names), table.allocator());
      Rows rows = unique ? UniqueKeys.check(columns.key(), fitted) : fitted;
      boolean whole =
          names.equals(columns.names()) && mode != WriteMode.UPDATE && mode != WriteMode.DELETE;
      return whole ? writeWhole(mode, rows) : tickets.issue(new Change.WriteRows(mode), rows);
    }
  }

  public Tickets.Stub addColumns(Rows given) {
    try (given) {
      List<Field> added =
          Conform.plain(given.schema()).getFields().stream()
              .filter(field -> !columns.key().contains(field.getName()))
              .toList();
      // The writer checks again, but this spares the upload.
      ColumnEdit.withColumns(table, added);
      List<Field> fields = new ArrayList<>(added);
      if (added.size() < given.schema().getFields().size()) {
        fields.addAll(columns.select(columns.key()).getFields());
      }
      Rows rows = Conform.to(Batches.borrow(given), new Schema(fields), table.allocator());
      List<String> key = fields.size() > added.size() ? columns.key() : List.of();
      return tickets.issue(new Change.AddColumns(), UniqueKeys.check(key, rows));
    }
  }

  public Tickets.Stub fillColumns(Rows given) {
    try (given) {
      Schema schema = columns.select(keyAnd(namesOf(given)));
      Rows rows = Conform.to(Batches.borrow(given), schema, table.allocator());
      return tickets.issue(new Change.FillColumns(), UniqueKeys.check(columns.key(), rows));
    }
  }

  private Tickets.Stub writeWhole(WriteMode mode, Rows rows) {
    try (var source = new Cursor(rows);
        var head = new RowBuffer(rows.schema(), table.allocator())) {
      long room = Tickets.SMALL_BYTES;
      while (source.available() > 0 && (room -= Sizes.bytes(source.batch())) >= 0) {
        head.append(source.batch(), 0, source.buffered());
        source.skip(source.buffered());
      }
      if (room >= 0) {
        return tickets.issue(new Change.WriteRows(mode), Streams.of(head.finish()));
      }
      List<Supplier<Rows>> parts = List.of(() -> Streams.of(head.finish()), source::rest);
      return writeFiles(mode, Streams.concat(rows.schema(), parts.iterator()));
    }
  }

  private Tickets.Stub writeFiles(WriteMode mode, Rows rows) {
    try (var files = new NewFiles(table.folder())) {
      List<Change.StagedFile> staged =
          files.write(columns, rows).stream().map(Change.StagedFile::of).toList();
      files.awaitDurable();
      Tickets.Stub stub = tickets.issue(new Change.WriteFiles(mode, columns.fingerprint(), staged));
      files.keep();
      return stub;
    }
  }

  /** In the table's order. */
  private List<String> keyAnd(List<String> given) {
    columns.select(given);
    for (String key : columns.requireKey()) {
      if (!given.contains(key)) {
        throw DataException.invalid("The rows lack the key column '%s'.", key);
      }
    }
    return columns.names().stream().filter(Set.copyOf(given)::contains).toList();
  }

  private static List<String> namesOf(Rows rows) {
    return Batches.names(rows.schema());
  }
}
