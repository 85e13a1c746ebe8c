package io.sediment.platform.log;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * Confluent's framing: a zero, the schema's id, the Avro record. We read our own records by the
 * fingerprint in their header instead, so that the log outlives the schema registry.
 */
public final class WireFormat {
  public static final int PREFIX_BYTES = 5;
  private static final String FINGERPRINT = "sediment.schema";

  private final ToIntFunction<Topic<?>> schemaIds;

  public WireFormat(ToIntFunction<Topic<?>> schemaIds) {
    this.schemaIds = schemaIds;
  }

  public <T> byte[] encode(Topic<T> topic, T value) {
    byte[] prefix =
        ByteBuffer.allocate(PREFIX_BYTES).putInt(1, schemaIds.applyAsInt(topic)).array();
    return topic.format().encode(prefix, value);
  }

  public static Headers headers(Topic<?> topic) {
    return new RecordHeaders().add(FINGERPRINT, Longs.toByteArray(topic.format().fingerprint()));
  }

  public static <T> T decode(Topic<T> topic, Headers headers, byte[] value) {
    Header fingerprint = headers.lastHeader(FINGERPRINT);
    if (fingerprint == null) {
      throw new IllegalStateException(
          "A record on %s was not written by Sediment.".formatted(topic.name()));
    }
    return topic
        .format()
        .decode(
            Longs.fromByteArray(fingerprint.value()),
            ByteBuffer.wrap(value).position(PREFIX_BYTES));
  }
}
