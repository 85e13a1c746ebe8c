package io.sediment.query.rerun;

import com.google.protobuf.Any;
import com.google.protobuf.Empty;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Timestamp;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntriesTable;
import io.sediment.platform.model.EntryId;
import io.sediment.platform.model.Nanos;
import io.sediment.query.arrow.Column;
import io.sediment.query.arrow.Table;
import io.sediment.query.catalog.Entries;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.rerun.EntryInfo;
import io.sediment.schemas.rerun.EntryReference;
import io.sediment.schemas.rerun.SchemaReply;
import io.sediment.schemas.rerun.SystemTable;
import io.sediment.schemas.rerun.TableInfo;
import io.sediment.schemas.rerun.TableReply;
import io.sediment.schemas.rerun.WireKind;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The table of entries, which the Viewer shows as the server's page. */
@Singleton
final class EntriesTableCalls implements RpcProvider {
  static final EntryInfo INFO =
      EntryInfo.newBuilder()
          .setEntry(Wire.key(EntriesTable.ID))
          .setName(EntriesTable.NAME)
          .setKind(WireKind.KIND_TABLE)
          .setCreatedAt(Timestamp.getDefaultInstance())
          .setUpdatedAt(Timestamp.getDefaultInstance())
          .build();

  private static final Any PROVIDER =
      Any.newBuilder()
          .setTypeUrl("/rerun.cloud.v1alpha1.SystemTable")
          .setValue(SystemTable.newBuilder().setKind(2).build().toByteString())
          .build();

  private static final Table<EntryInfo> TABLE =
      new Table<>(
          List.of(
              Column.bytes(
                  "id",
                  new ArrowType.FixedSizeBinary(16),
                  info -> Wire.id(info.getEntry()).tuid().toBytes()),
              Column.text("name", EntryInfo::getName),
              Column.<EntryInfo>bytes(
                      "entry_kind",
                      new ArrowType.Int(8, false),
                      info -> new byte[] {(byte) info.getKindValue()})
                  .with(Map.of(Sorbet.COMPONENT_TYPE, "rerun.components.EntryKind")),
              Column.number("created_at", Column.TIMESTAMP, info -> nanos(info.getCreatedAt())),
              Column.number("updated_at", Column.TIMESTAMP, info -> nanos(info.getUpdatedAt()))));

  private final Entries entries;

  EntriesTableCalls(Entries entries) {
    this.entries = entries;
  }

  @Override
  public void register(Rpcs rpcs) {
    serve(
        rpcs,
        "ReadTableEntry",
        () ->
            TableReply.newBuilder()
                .setTable(
                    TableInfo.newBuilder()
                        .setInfo(INFO)
                        .setProvider(PROVIDER)
                        .setLinks(Empty.getDefaultInstance()))
                .build());
    serve(
        rpcs,
        "GetTableSchema",
        () -> SchemaReply.newBuilder().setSchema(Table.toWire(TABLE.schema())).build());
    serve(
        rpcs,
        "ScanTable",
        () ->
            TABLE.reply(
                Stream.concat(Stream.of(INFO), entries.all().stream().map(EntryMessages::info))
                    .toList()));
  }

  private static void serve(Rpcs rpcs, String name, Supplier<MessageLite> reply) {
    rpcs.unary(
        name,
        EntryReference.parser(),
        (call, request) -> {
          EntryId id = Subjects.id(call, request.getEntry());
          if (!id.equals(EntriesTable.ID)) {
            throw CatalogException.of(ErrorCode.NOT_FOUND, "Table %s was not found.", id);
          }
          return reply.get();
        });
  }

  private static long nanos(Timestamp time) {
    return Nanos.of(Instant.ofEpochSecond(time.getSeconds(), time.getNanos()));
  }
}
