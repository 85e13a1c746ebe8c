package io.sediment.tables;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.storage.StoredObject;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads another program's manifest before Lance does, which panics at what it does not expect. */
final class ForeignManifests {
  private static final int FOOTER_BYTES = 16;
  private static final Pattern MANIFEST = Pattern.compile("/(\\d{1,20})\\.manifest$");
  private static final Set<String> FORMATS = Set.of("0.1", "2.0", "2.1", "2.2");
  private static final Pattern UNUSABLE_TYPE = Pattern.compile("timestamp:.*:.*:.*|dict:.*|json");

  // The numbers of fields in Lance's messages Manifest, Field and DataStorageFormat.
  private static final int FIELDS = 1;
  private static final int FORMAT = 15;
  private static final int FIELD_NAME = 2;
  private static final int FIELD_TYPE = 5;
  private static final int FORMAT_VERSION = 2;

  private ForeignManifests() {}

  /** Where there is none, Lance says so itself. */
  static void checkNewest(TableFolder folder) {
    try (Stream<StoredObject> listed = folder.lance().store().list(folder.file("_versions"))) {
      listed
          .filter(each -> version(each) > 0)
          .max(Comparator.comparingLong(ForeignManifests::version))
          .ifPresent(newest -> check(folder, newest));
    }
  }

  static void check(TableFolder folder, StoredObject manifest) {
    byte[] bytes = folder.lance().store().readAll(manifest.url(), manifest.sizeBytes());
    try {
      UnknownFieldSet message = UnknownFieldSet.parseFrom(message(bytes));
      for (ByteString field : message.getField(FIELDS).getLengthDelimitedList()) {
        String type = text(field, FIELD_TYPE);
        if (UNUSABLE_TYPE.matcher(type).matches()) {
          throw unusable(
              folder, "the field '%s' of type %s".formatted(text(field, FIELD_NAME), type));
        }
      }
      for (ByteString format : message.getField(FORMAT).getLengthDelimitedList()) {
        if (!FORMATS.contains(text(format, FORMAT_VERSION))) {
          throw unusable(folder, "files of format " + text(format, FORMAT_VERSION));
        }
      }
    } catch (InvalidProtocolBufferException | IndexOutOfBoundsException | ArithmeticException e) {
      throw DataException.of(
          ErrorCode.SOURCE_CHANGED, "The manifest %s is damaged. Restore it.", manifest.url());
    }
  }

  /** The footer begins with the place of the message, which begins with its length. */
  private static ByteString message(byte[] manifest) {
    ByteBuffer bytes = ByteBuffer.wrap(manifest).order(LITTLE_ENDIAN);
    int start = Math.toIntExact(bytes.getLong(manifest.length - FOOTER_BYTES));
    int length = bytes.getInt(start);
    Objects.checkIndex(length - 1, manifest.length);
    return ByteString.copyFrom(manifest, start + Integer.BYTES, length);
  }

  private static String text(ByteString message, int number) throws InvalidProtocolBufferException {
    return ByteString.copyFrom(
            UnknownFieldSet.parseFrom(message).getField(number).getLengthDelimitedList())
        .toStringUtf8();
  }

  /** A name counts up from 1, or down from the largest unsigned number. 0 if it is neither. */
  private static long version(StoredObject file) {
    Matcher name = MANIFEST.matcher(file.url().toString());
    long number = name.find() ? new BigInteger(name.group(1)).longValue() : 0;
    return number < 0 ? ~number : number;
  }

  private static DataException unusable(TableFolder folder, String what) {
    return DataException.of(
        ErrorCode.UNSUPPORTED,
        "The table at %s has %s, which Sediment cannot use in place. Copy the rows to a new table.",
        folder.url(),
        what);
  }
}
