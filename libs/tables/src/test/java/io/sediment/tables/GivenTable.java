package io.sediment.tables;

import com.google.common.collect.Lists;
import io.sediment.rows.DataException;
import io.sediment.rows.Streams;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.TableWrite;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.Stores;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A real table in a folder, with a writer and a log. Closing it fails if memory has leaked. */
final class GivenTable implements AutoCloseable {
  final BufferAllocator allocator = new RootAllocator();
  final Lance lance;
  final TableFolder folder;
  final Tickets tickets;
  final MemoryLog log;
  TableWriter writer;
  private int requests;

  GivenTable(Path root, long keyCacheBytes, Field key, Field... others) {
    lance = new Lance(new Stores(Optional.empty()), Optional.empty(), allocator, keyCacheBytes);
    folder = lance.folder(ObjectUrl.of(root.resolve("a table%20#1")));
    tickets = new Tickets(lance, ObjectUrl.of(root.resolve("tickets")));
    var schema = new Schema(Lists.asList(key, others));
    try (Snapshot created =
        folder.create(
            TableSchema.define(schema, List.of(key.getName())), Streams.empty(schema), true)) {
      log = new MemoryLog(created.describe("table", 0));
    }
    writer = newWriter();
  }

  TableWriter newWriter() {
    return new TableWriter("table", folder, false, tickets, log);
  }

  void restart() {
    writer.close();
    writer = newWriter();
  }

  Snapshot open() {
    return folder.open(log.head().getLanceVersion());
  }

  List<Map<String, Object>> read() {
    try (Snapshot table = open()) {
      return Values.read(table.scan(Scan.ALL));
    }
  }

  TableWrite request(Tickets.Stub ticket, @Nullable Long expectedVersion) {
    return ticket.request(
        new Origin("request-" + requests++, "test", 0L), "table", expectedVersion);
  }

  TableWrite request(Change change) {
    return request(tickets.issue(change), null);
  }

  TableWrite stage(Function<Staging, Tickets.Stub> stage) {
    try (Snapshot table = open()) {
      return request(stage.apply(new Staging(table, tickets)), null);
    }
  }

  TableWrite stage(WriteMode mode, List<Map<String, Object>> rows) {
    return stage(
        staging ->
            staging.write(mode, true, Values.rows(staging.columns().arrow(), rows, allocator)));
  }

  /** Does the work of upkeep on the newest version, and leaves it to be committed. */
  List<TableWrite> prepare(Function<Snapshot, List<Step>> plan) {
    try (Snapshot table = open()) {
      return plan.apply(table).stream()
          .flatMap(step -> step.run().stream())
          .map(result -> request(result.change()))
          .toList();
    }
  }

  void write(TableWrite... requests) {
    writer.write(List.of(requests));
  }

  /** Throws the refusal, if there is one. */
  void commit(TableWrite request) {
    write(request);
    Optional<DataException> refusal = refusal(request);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  Optional<DataException> refusal(TableWrite request) {
    return Optional.ofNullable(log.refused.get(request.getOrigin().getRequest()));
  }

  @Override
  public void close() {
    writer.close();
    allocator.close();
  }
}
