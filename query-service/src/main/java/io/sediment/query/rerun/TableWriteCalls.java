package io.sediment.query.rerun;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.protobuf.Empty;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.query.table.TableWrites;
import io.sediment.query.table.UpkeepView;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.Conform;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.rrd.Ipc;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.rerun.MaintenanceRequest;
import io.sediment.schemas.rerun.Text;
import io.sediment.schemas.rerun.WriteTableRequest;
import io.sediment.tables.WriteMode;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** Calls that write and maintain tables. */
@Singleton
final class TableWriteCalls implements RpcProvider {
  private final Entries entries;
  private final Subjects subjects;
  private final TableWrites tables;

  TableWriteCalls(Entries entries, Subjects subjects, TableWrites tables) {
    this.entries = entries;
    this.subjects = subjects;
    this.tables = tables;
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.clientStream("WriteTable", WriteTableRequest.parser(), this::write);
    rpcs.unary("DoMaintenance", MaintenanceRequest.parser(), this::maintain);
    rpcs.unary("DoGlobalMaintenance", Empty.parser(), (call, request) -> maintainAll());
  }

  /** The whole stream is one write. */
  private Empty write(Call call, Iterator<WriteTableRequest> stream) {
    Entry entry = subjects.any(call);
    entry.requireTable();
    PeekingIterator<WriteTableRequest> messages = Iterators.peekingIterator(stream);
    if (messages.hasNext()) {
      WriteMode mode = mode(requireNonNull(messages.peek()));
      tables.write(
          entry,
          TableWrites.Conditions.NONE,
          staging -> staging.write(mode, false, rows(messages, mode)));
    }
    return Empty.getDefaultInstance();
  }

  /** Each message has its own schema and mode, which must agree with the first one's. */
  private static Rows rows(Iterator<WriteTableRequest> messages, WriteMode mode) {
    Rows first = ArrowStreams.read(messages.next().getBatch(), Ipc.ALLOCATOR);
    Iterator<Supplier<Rows>> rest =
        Iterators.transform(
            messages,
            message ->
                () -> {
                  if (mode(message) != mode
                      && !(mode == WriteMode.OVERWRITE && mode(message) == WriteMode.APPEND)) {
                    throw CatalogException.invalid(
                        "One stream cannot both %s and %s.", mode, mode(message));
                  }
                  Rows next = ArrowStreams.read(message.getBatch(), Ipc.ALLOCATOR);
                  return Conform.to(next, first.schema(), Ipc.ALLOCATOR);
                });
    Iterator<Supplier<Rows>> all =
        Iterators.concat(Iterators.<Supplier<Rows>>singletonIterator(() -> first), rest);
    return Streams.onClose(Streams.concat(first.schema(), all), first::close);
  }

  private static WriteMode mode(WriteTableRequest message) {
    return switch (message.getMode()) {
      case INSERT_UNSET, INSERT_APPEND -> WriteMode.APPEND;
      case INSERT_OVERWRITE -> WriteMode.OVERWRITE;
      case INSERT_REPLACE -> WriteMode.UPSERT;
      case INSERT_UPDATE -> WriteMode.UPDATE;
      case UNRECOGNIZED ->
          throw CatalogException.invalid("The insert mode %d is unknown.", message.getModeValue());
    };
  }

  /** A dataset's tables are those whose names hold its id, as its spans and curations do. */
  private Text maintain(Call call, MaintenanceRequest request) {
    Entry subject = subjects.any(call);
    String id = Ascii.toLowerCase(subject.id().toString());
    List<Entry> concerned =
        subject.table() != null
            ? List.of(subject)
            : entries.all().stream()
                .filter(each -> Ascii.toLowerCase(each.name()).contains(id))
                .toList();
    var lines = new ArrayList<String>();
    tables
        .maintainAll(concerned, request.getCompact(), request.getIndex() || request.getRetrain())
        .forEach(done -> lines.add(done.describe()));
    if (lines.isEmpty()) {
      lines.add("'%s' has no table to maintain.".formatted(subject.name()));
    }
    if (request.hasCleanBefore()) {
      lines.add("Nothing was cleaned up: every version is kept.");
    }
    return Wire.text(String.join("\n", lines));
  }

  /** The reply has no room for a report, so a failure is an error. */
  private Empty maintainAll() {
    for (UpkeepView done : tables.maintainAll(entries.all(), true, true)) {
      if (done.error() != null) {
        throw new CatalogException(ErrorCode.INTERNAL, done.describe());
      }
    }
    return Empty.getDefaultInstance();
  }
}
