package io.sediment.rrd;

import io.sediment.schemas.rerun.StoreAnnouncement;
import io.sediment.schemas.rerun.StoreId;
import io.sediment.schemas.rerun.StoreInfo;
import io.sediment.schemas.rerun.StoreKind;
import io.sediment.schemas.rerun.Text;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Completes store ids, which before Rerun 0.25 left the application to an announcement. */
final class StoreIds {
  private final Map<StoreId, Text> applications = new HashMap<>();

  /** Returns the store that the message body announces. */
  StoreId announce(ByteBuffer body) {
    StoreInfo info =
        Framing.parse(StoreAnnouncement.parser(), body, "a store's announcement").getInfo();
    if (info.hasLegacyApplication()) {
      applications.put(withoutApplication(info.getStore()).build(), info.getLegacyApplication());
    }
    return complete(info.getStore());
  }

  StoreId complete(StoreId store) {
    StoreId.Builder complete = withoutApplication(store);
    Text application =
        store.hasApplication() ? store.getApplication() : applications.get(complete.build());
    if (application == null) {
      throw RrdException.damaged("store '" + store.getRecording() + "' names no application");
    }
    return complete.setApplication(Text.newBuilder().setValue(application.getValue())).build();
  }

  private static StoreId.Builder withoutApplication(StoreId store) {
    StoreKind kind =
        switch (store.getKind()) {
          case STORE_KIND_UNSET, STORE_KIND_RECORDING -> StoreKind.STORE_KIND_RECORDING;
          case STORE_KIND_BLUEPRINT -> StoreKind.STORE_KIND_BLUEPRINT;
          case UNRECOGNIZED ->
              throw RrdException.damaged(
                  "store '" + store.getRecording() + "' is of an unknown kind");
        };
    return StoreId.newBuilder().setKind(kind).setRecording(store.getRecording());
  }
}
