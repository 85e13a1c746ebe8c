package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import java.nio.ByteBuffer;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;

/** The fixed-size frames around the messages of a stream. */
final class Framing {
  static final int STREAM_HEADER_BYTES = 12;
  static final int MESSAGE_HEADER_BYTES = 16;
  static final int TRAILER_BYTES = 32;

  static final long END = 0;
  static final long ANNOUNCEMENT = 1;
  static final long CHUNK = 2;
  static final long BLUEPRINT_ACTIVATION = 3;

  private static final int TRAILER_MAGIC_OFFSET = 20;
  private static final int FIRST_MINOR_VERSION = 23;
  private static final int CHECKSUM_SEED = 7850921;
  private static final XXHash32 CHECKSUM = XXHashFactory.fastestInstance().hash32();
  private static final byte PROTOBUF = 2;
  private static final byte[] LFS_POINTER = "version https://git-lfs".getBytes(US_ASCII);
  private static final byte[] MAGIC = "RRF2".getBytes(US_ASCII);
  private static final byte[] ANY_MAGIC = "RRF".getBytes(US_ASCII);
  private static final byte[] TRAILER_MAGIC = "RRF2FOOT".getBytes(US_ASCII);

  private Framing() {}

  /** Refuses a file that does not start as a stream that we can read, saying what it is instead. */
  static void checkStart(Input input) {
    if (input.size() == 0) {
      throw new RrdException("is empty.");
    }
    ByteBuffer start = input.read(0, (int) Math.min(input.size(), LFS_POINTER.length));
    if (has(start, 0, LFS_POINTER)) {
      throw new RrdException("is a Git LFS pointer, not a recording. Run `git lfs pull`.");
    }
    if (!isStreamHeader(start)) {
      throw new RrdException("is not a Rerun recording: it does not start with RRF2.");
    }
    if (start.limit() < STREAM_HEADER_BYTES) {
      throw new RrdException("is cut inside its header, and holds no data.");
    }
    checkStreamHeader(start);
  }

  static boolean isStreamHeader(ByteBuffer bytes) {
    return has(bytes, 0, ANY_MAGIC);
  }

  static void checkStreamHeader(ByteBuffer header) {
    int major = Byte.toUnsignedInt(header.get(4));
    int minor = Byte.toUnsignedInt(header.get(5));
    if (major == 0 && minor < FIRST_MINOR_VERSION) {
      throw new RrdException(
          "was written by Rerun 0.%s.%s; only files from 0.23 and later can be read. Record it again with a newer SDK."
              .formatted(minor, Byte.toUnsignedInt(header.get(6))));
    }
    if (!has(header, 0, MAGIC) || header.get(9) != PROTOBUF || header.getShort(10) != 0) {
      throw new RrdException(
          "has a header that this server does not know. It is damaged, or its format is newer than RRF2.");
    }
  }

  static boolean isTrailer(ByteBuffer bytes) {
    return bytes.limit() >= TRAILER_BYTES && has(bytes, TRAILER_MAGIC_OFFSET, TRAILER_MAGIC);
  }

  /** What follows a footer, which starts at the given offset. */
  static byte[] trailer(long offset, ByteBuffer footer) {
    ByteBuffer trailer = ByteBuffer.allocate(TRAILER_BYTES).order(LITTLE_ENDIAN);
    trailer.putLong(offset).putLong(footer.limit()).putInt(checksum(footer));
    return trailer.put(TRAILER_MAGIC).putInt(1).array();
  }

  static int checksum(ByteBuffer footer) {
    return CHECKSUM.hash(footer.array(), footer.arrayOffset(), footer.limit(), CHECKSUM_SEED);
  }

  /** The message's byte fields share the body's array. */
  static <T> T parse(Parser<T> parser, ByteBuffer body, String what) {
    CodedInputStream input = UnsafeByteOperations.unsafeWrap(body).newCodedInput();
    input.enableAliasing(true);
    try {
      return parser.parseFrom(input);
    } catch (InvalidProtocolBufferException e) {
      throw RrdException.damaged(what + " is not a valid message", e);
    }
  }

  private static boolean has(ByteBuffer bytes, int offset, byte[] expected) {
    return bytes.limit() >= offset + expected.length
        && bytes.slice(offset, expected.length).equals(ByteBuffer.wrap(expected));
  }
}
