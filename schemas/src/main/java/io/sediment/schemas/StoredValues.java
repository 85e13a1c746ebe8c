package io.sediment.schemas;

import io.sediment.schemas.log.Stored;
import java.nio.ByteBuffer;

/** A value as the projections keep it: its schema's fingerprint, then a {@link Stored}. */
public final class StoredValues {
  private static final byte[] FINGERPRINT =
      ByteBuffer.allocate(Long.BYTES).putLong(AvroFormat.STORED.fingerprint()).array();

  private StoredValues() {}

  public static byte[] encode(Object value) {
    return AvroFormat.STORED.encode(FINGERPRINT, new Stored(value));
  }

  public static <T> T decode(Class<T> type, byte[] stored) {
    ByteBuffer bytes = ByteBuffer.wrap(stored);
    return type.cast(AvroFormat.STORED.decode(bytes.getLong(), bytes).getValue());
  }
}
