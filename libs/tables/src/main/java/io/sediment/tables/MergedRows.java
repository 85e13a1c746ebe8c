package io.sediment.tables;

import io.sediment.rows.Conform;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Whole rows, made from some given columns and the rest of the stored rows with their keys. */
final class MergedRows implements Rows {
  private final Snapshot table;
  private final Rows given;
  private final boolean inserts;
  private final LongConsumer onReplaced;
  private final KeyFinder finder;
  private final List<String> kept;
  private final Cursor.Spare gathered = new Cursor.Spare();

  /** What is left to give for the batch at hand: first the rows that matched, then the new ones. */
  private final Deque<Rows> parts = new ArrayDeque<>();

  MergedRows(Snapshot table, Rows given, boolean inserts, LongConsumer onReplaced) {
    this.table = table;
    this.given = given;
    this.inserts = inserts;
    this.onReplaced = onReplaced;
    this.finder = new KeyFinder(table);
    Set<String> changed = Set.copyOf(Batches.names(given.schema()));
    // With the key, there is always a column to read.
    this.kept =
        table.columns().names().stream()
            .filter(name -> !changed.contains(name) || table.columns().key().contains(name))
            .toList();
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    while (true) {
      while (!parts.isEmpty()) {
        VectorSchemaRoot batch = parts.getFirst().next();
        if (batch != null) {
          return batch;
        }
        parts.removeFirst().close();
      }
      VectorSchemaRoot batch = given.next();
      if (batch == null) {
        return null;
      }
      plan(batch);
    }
  }

  @Override
  public void close() {
    gathered.close();
    parts.forEach(Rows::close);
    parts.clear();
    given.close();
  }

  private void plan(VectorSchemaRoot batch) {
    List<KeyFinder.Match> matches = finder.find(new Keys(batch, table.columns().key()));
    var matched = new BitSet();
    var merged = new ArrayList<KeyFinder.Match>();
    for (KeyFinder.Match match : matches) {
      onReplaced.accept(match.address());
      // Rerun's clients can append a key twice. An upsert leaves one row, and an update both.
      if (!inserts || !matched.get(match.row())) {
        merged.add(match);
      }
      matched.set(match.row());
    }
    parts.add(overlay(batch, merged));
    int[] absent =
        IntStream.range(0, batch.getRowCount()).filter(row -> !matched.get(row)).toArray();
    if (inserts && absent.length > 0) {
      Rows fresh = Streams.of(Batches.gather(batch, absent, table.allocator()));
      parts.add(Conform.to(fresh, schema(), table.allocator()));
    }
  }

  private Rows overlay(VectorSchemaRoot batch, List<KeyFinder.Match> matches) {
    long[] positions =
        matches.stream().mapToLong(match -> table.layout().positionOf(match.address())).toArray();
    Iterator<KeyFinder.Match> next = matches.iterator();
    return Batches.map(
        table.take(positions, kept),
        schema(),
        stored -> {
          int[] rows =
              IntStream.range(0, stored.getRowCount()).map(i -> next.next().row()).toArray();
          return Batches.join(
              schema(), stored, gathered.hold(Batches.gather(batch, rows, table.allocator())));
        });
  }
}
