package io.sediment.query.rerun;

import com.google.protobuf.Any;
import com.google.protobuf.Timestamp;
import io.sediment.platform.model.EntriesTable;
import io.sediment.platform.model.Nanos;
import io.sediment.query.arrow.Column;
import io.sediment.query.arrow.Table;
import io.sediment.query.catalog.Entry;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.rerun.BatchReply;
import io.sediment.schemas.rerun.EntryInfo;
import io.sediment.schemas.rerun.SystemTable;
import io.sediment.schemas.rerun.TableInfo;
import io.sediment.schemas.rerun.TableLinks;
import io.sediment.schemas.rerun.TableReply;
import io.sediment.schemas.rerun.WireKind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The table of entries, which the Viewer shows as the server's page. */
final class EntriesListing {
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

  private EntriesListing() {}

  static TableReply describe() {
    return TableReply.newBuilder()
        .setTable(
            TableInfo.newBuilder()
                .setInfo(INFO)
                .setProvider(PROVIDER)
                .setLinks(TableLinks.getDefaultInstance()))
        .build();
  }

  static Schema schema() {
    return TABLE.schema();
  }

  static BatchReply rows(List<Entry> entries) {
    return TABLE.reply(
        Stream.concat(Stream.of(INFO), entries.stream().map(EntryMessages::info)).toList());
  }

  private static long nanos(Timestamp time) {
    return Nanos.of(Instant.ofEpochSecond(time.getSeconds(), time.getNanos()));
  }
}
