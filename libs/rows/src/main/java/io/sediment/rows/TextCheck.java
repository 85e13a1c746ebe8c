package io.sediment.rows;

import com.google.protobuf.UnsafeByteOperations;
import java.nio.ByteBuffer;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Checks that the strings of a batch are UTF-8, which native code takes for granted. */
final class TextCheck {
  private TextCheck() {}

  static Array checked(Array batch) {
    for (Array column : batch.children()) {
      if (!isValid(column)) {
        throw DataException.invalid(
            "Column '%s' has text that is not UTF-8. Encode it as UTF-8, or send it as binary.",
            column.shape().name());
      }
    }
    return batch;
  }

  private static boolean isValid(Array array) {
    ArrowType type = array.shape().type();
    if (!(type instanceof ArrowType.Utf8 || type instanceof ArrowType.LargeUtf8)) {
      return array.children().stream().allMatch(TextCheck::isValid);
    }
    if (array.length() == 0) {
      return true;
    }
    long first = array.offset(0);
    int size = (int) (array.offset(array.length()) - first);
    if (size == 0) {
      return true;
    }
    // Each is valid if all are together, and none starts inside a character.
    ByteBuffer text = array.data().nioBuffer(first, size);
    for (int i = 1; i < array.length(); i++) {
      int start = (int) (array.offset(i) - first);
      if (start < size && (text.get(start) & 0xc0) == 0x80) {
        return false;
      }
    }
    return UnsafeByteOperations.unsafeWrap(text).isValidUtf8();
  }
}
