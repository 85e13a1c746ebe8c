package io.sediment.registry.streams;

import com.google.common.primitives.Longs;
import io.sediment.registry.catalog.KeyValues;
import io.sediment.schemas.log.CommandPart;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Optional;

/** Keeps the parts of large commands in the store until the last one arrives. */
record PendingParts(KeyValues store) {
  private static final String PREFIX = "part/";

  /** Parts this old were left by a sender that died. Its request is sent again, whole. */
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  /** Returns the whole record once this part completes it. */
  Optional<byte[]> add(CommandPart part, long nowMillis) {
    if (part.getNumber() == 0) {
      dropAbandoned(nowMillis);
    }
    ByteBuffer slice = part.getSlice();
    store.put(
        key(part, part.getNumber()),
        ByteBuffer.allocate(Long.BYTES + slice.remaining()).putLong(nowMillis).put(slice).array());
    if (part.getNumber() + 1 < part.getCount()) {
      return Optional.empty();
    }

    var whole = new ByteArrayOutputStream();
    boolean complete = true;
    for (int number = 0; number < part.getCount(); number++) {
      byte[] stored = store.get(key(part, number));
      store.put(key(part, number), null);
      if (stored == null) {
        // Offsets were wound back into the middle of a command, which was decided the first time.
        complete = false;
      } else {
        whole.write(stored, Long.BYTES, stored.length - Long.BYTES);
      }
    }
    return complete ? Optional.of(whole.toByteArray()) : Optional.empty();
  }

  private void dropAbandoned(long nowMillis) {
    var abandoned = new ArrayList<String>();
    store.scan(
        PREFIX,
        (key, stored) -> {
          if (nowMillis - Longs.fromByteArray(stored) > ABANDONED_AFTER.toMillis()) {
            abandoned.add(key);
          }
        });
    abandoned.forEach(key -> store.put(key, null));
  }

  private static String key(CommandPart part, int number) {
    return PREFIX + part.getAttempt() + "/" + number;
  }
}
