package io.sediment.rrd;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rerun's 128-bit identifier, which sorts by time. */
public record Tuid(long nanos, long counter) implements Comparable<Tuid> {
  static final int BYTES = 16;

  private static final Pattern TEXT =
      Pattern.compile("(?:chunk_|row_)?(\\p{XDigit}{16})(\\p{XDigit}{16})");
  private static final SecureRandom RANDOM = new SecureRandom();

  /**
   * Reads 32 hex digits in either case, with or without the prefix of a chunk or row id.
   *
   * @throws IllegalArgumentException if the text is anything else
   */
  public static Tuid parse(String text) {
    Matcher halves = TEXT.matcher(text);
    checkArgument(halves.matches(), "'%s' is not an id of 32 hex digits.", text);
    return new Tuid(
        HexFormat.fromHexDigitsToLong(halves.group(1)),
        HexFormat.fromHexDigitsToLong(halves.group(2)));
  }

  public static Tuid random() {
    Instant now = Instant.now();
    return new Tuid(now.getEpochSecond() * 1_000_000_000 + now.getNano(), RANDOM.nextLong());
  }

  /** Picks one from a run of 16-byte ids. */
  public static Tuid of(ByteString ids, int index) {
    return of(ids.substring(index * BYTES, (index + 1) * BYTES).asReadOnlyByteBuffer());
  }

  static Tuid of(ByteBuffer bigEndian) {
    return new Tuid(
        bigEndian.getLong(bigEndian.position()),
        bigEndian.getLong(bigEndian.position() + Long.BYTES));
  }

  public io.sediment.schemas.rerun.Tuid toWire() {
    return io.sediment.schemas.rerun.Tuid.newBuilder().setNanos(nanos).setCounter(counter).build();
  }

  /** Both halves big-endian, as in Arrow. */
  public byte[] toBytes() {
    return ByteBuffer.allocate(BYTES).putLong(nanos).putLong(counter).array();
  }

  @Override
  public int compareTo(Tuid other) {
    int order = Long.compareUnsigned(nanos, other.nanos);
    return order != 0 ? order : Long.compareUnsigned(counter, other.counter);
  }

  @Override
  public String toString() {
    return HexFormat.of().withUpperCase().toHexDigits(nanos) + HexFormat.of().toHexDigits(counter);
  }
}
