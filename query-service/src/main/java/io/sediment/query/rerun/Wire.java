package io.sediment.query.rerun;

import com.google.protobuf.Timestamp;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntryId;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.rerun.EntryKey;
import io.sediment.schemas.rerun.StoreKind;
import io.sediment.schemas.rerun.Text;
import java.time.Instant;
import java.util.List;

/** Converts the small values that many of Rerun's messages hold. */
final class Wire {
  private Wire() {}

  static Text text(String value) {
    return Text.newBuilder().setValue(value).build();
  }

  static List<String> strings(List<Text> texts) {
    return texts.stream().map(Text::getValue).toList();
  }

  static EntryKey key(EntryId id) {
    return EntryKey.newBuilder().setId(id.tuid().toWire()).build();
  }

  static EntryId id(EntryKey key) {
    if (!key.getId().hasNanos() || !key.getId().hasCounter()) {
      throw CatalogException.invalid("An entry id in the request is incomplete.");
    }
    return new EntryId(new Tuid(key.getId().getNanos(), key.getId().getCounter()));
  }

  static Timestamp timestamp(Instant time) {
    return Timestamp.newBuilder()
        .setSeconds(time.getEpochSecond())
        .setNanos(time.getNano())
        .build();
  }

  static StoreKind storeKind(EntryKind kind) {
    return kind == EntryKind.BLUEPRINTS
        ? StoreKind.STORE_KIND_BLUEPRINT
        : StoreKind.STORE_KIND_RECORDING;
  }
}
