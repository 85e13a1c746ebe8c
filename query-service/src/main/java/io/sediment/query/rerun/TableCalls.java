package io.sediment.query.rerun;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntriesTable;
import io.sediment.platform.storage.Location;
import io.sediment.platform.storage.Storage;
import io.sediment.query.arrow.Table;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.query.table.TableCreation;
import io.sediment.query.table.TableReads;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.Rows;
import io.sediment.rrd.Ipc;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.LinkDatasets;
import io.sediment.schemas.rerun.CreateTableRequest;
import io.sediment.schemas.rerun.EntryReference;
import io.sediment.schemas.rerun.LanceTable;
import io.sediment.schemas.rerun.SchemaReply;
import io.sediment.schemas.rerun.TableInfo;
import io.sediment.schemas.rerun.TableReply;
import io.sediment.schemas.rerun.UpdateTableRequest;
import io.sediment.storage.ObjectUrl;
import io.sediment.tables.Scan;
import io.sediment.tables.Snapshot;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Schema;

/** Calls that create, describe and read tables. */
@Singleton
final class TableCalls implements RpcProvider {
  private static final String LANCE = "/rerun.cloud.v1alpha1.LanceTable";

  private final Entries entries;
  private final TableReads reads;
  private final TableCreation creation;
  private final Writes writes;
  private final Storage storage;

  TableCalls(
      Entries entries, TableReads reads, TableCreation creation, Writes writes, Storage storage) {
    this.entries = entries;
    this.reads = reads;
    this.creation = creation;
    this.writes = writes;
    this.storage = storage;
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.unary("CreateTableEntry", CreateTableRequest.parser(), (call, request) -> create(request));
    rpcs.unary(
        "RegisterTable",
        CreateTableRequest.parser(),
        (call, request) ->
            describe(
                entries.concerned(
                    creation.adopt(null, request.getName(), url(request.getProvider())))));
    rpcs.unary("UpdateTableEntry", UpdateTableRequest.parser(), this::link);
    rpcs.unary(
        "ReadTableEntry",
        EntryReference.parser(),
        (call, request) ->
            table(call, request).map(this::describe).orElseGet(EntriesListing::describe));
    rpcs.unary("GetTableSchema", EntryReference.parser(), this::schema);
    rpcs.stream("ScanTable", EntryReference.parser(), this::scan);
  }

  private TableReply create(CreateTableRequest request) {
    if (request.hasProvider() && request.hasLocation()) {
      throw CatalogException.invalid("Give the table a URL or a storage location, not both.");
    }
    ObjectUrl url = request.hasProvider() ? url(request.getProvider()) : null;
    if (request.hasLocation() && !request.getLocation().equals(Location.DEFAULT)) {
      url =
          storage
              .location(request.getLocation())
              .root()
              .resolve("tables/" + Tuid.random() + ".lance");
    }
    Rows none = ArrowStreams.read(request.getSchema().getIpc().newInput(), Ipc.ALLOCATOR);
    return describe(
        entries.concerned(creation.create(null, request.getName(), url, List.of(), none)));
  }

  private TableReply link(Call call, UpdateTableRequest request) {
    Entry entry = entries.get(Subjects.id(call, request.getEntry()));
    entry.requireTable();
    if (!request.hasLinks()) {
      throw CatalogException.invalid("The request has no table details.");
    }
    writes.command(
        new LinkDatasets(entry.id().toString(), EntryMessages.settings(request.getLinks())));
    return describe(entries.get(entry.id()));
  }

  private SchemaReply schema(Call call, EntryReference request) {
    Schema schema =
        table(call, request)
            .map(entry -> read(entry, Snapshot::schema))
            .orElseGet(EntriesListing::schema);
    return SchemaReply.newBuilder().setSchema(Table.toWire(schema)).build();
  }

  private void scan(Call call, EntryReference request) {
    table(call, request)
        .ifPresentOrElse(
            entry -> BatchReplies.send(call, read(entry, table -> table.scan(Scan.ALL))),
            () -> call.send(EntriesListing.rows(entries.all())));
  }

  private <T> T read(Entry entry, Function<Snapshot, T> read) {
    try (Snapshot table = reads.open(reads.current(entry), null)) {
      return read.apply(table);
    }
  }

  /** Empty for the server's own table of entries. */
  private Optional<Entry> table(Call call, EntryReference request) {
    return Optional.of(Subjects.id(call, request.getEntry()))
        .filter(id -> !id.equals(EntriesTable.ID))
        .map(entries::get);
  }

  private TableReply describe(Entry entry) {
    LanceTable lance = LanceTable.newBuilder().setUrl(reads.url(entry).toString()).build();
    return TableReply.newBuilder()
        .setTable(
            TableInfo.newBuilder()
                .setInfo(EntryMessages.info(entry))
                .setProvider(Any.newBuilder().setTypeUrl(LANCE).setValue(lance.toByteString()))
                .setLinks(EntryMessages.tableLinks(entry)))
        .build();
  }

  private static ObjectUrl url(Any provider) {
    try {
      if (provider.getTypeUrl().equals(LANCE)) {
        return ObjectUrl.parse(LanceTable.parseFrom(provider.getValue()).getUrl());
      }
    } catch (InvalidProtocolBufferException e) {
      throw CatalogException.invalid("The table's provider details are malformed.");
    }
    throw CatalogException.invalid(
        "A table must be a Lance table, not '%s'.", provider.getTypeUrl());
  }
}
