package io.sediment.registry.streams;

import com.google.common.primitives.Longs;
import io.sediment.registry.catalog.KeyValues;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CommandPart;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Refuse;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Keeps the parts of large commands in the store until the last one arrives. */
record PendingParts(KeyValues store) {
  private static final String PREFIX = "part/";

  /** Parts this old were left by a sender that died. Its request is sent again, whole. */
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private static final Refuse INCOMPLETE =
      new Refuse(
          CommandPart.class.getSimpleName(),
          new Failure(
              ErrorCode.UNAVAILABLE,
              "The registry lost its store in the middle of this request. Send it again, with a new id."),
          List.of());

  /** Returns the command to decide, once this part is its last. */
  Optional<Command> add(
      Origin origin, CommandPart part, long nowMillis, Function<byte[], Command> decode) {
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
        // If offsets were wound back, the command was decided before, and keeps that outcome.
        complete = false;
      } else {
        whole.write(stored, Long.BYTES, stored.length - Long.BYTES);
      }
    }
    return Optional.of(
        complete ? decode.apply(whole.toByteArray()) : new Command(origin, INCOMPLETE));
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
