package io.sediment.rows;

import com.google.common.primitives.Ints;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/**
 * Values in Arrow's buffers, which it borrows.
 *
 * @param validity null if the layout has none, and perhaps if no value is null
 * @param buffers the others, in the order of Arrow's format
 */
record Array(
    Shape shape,
    int length,
    @Nullable ArrowBuf validity,
    List<ArrowBuf> buffers,
    List<Array> children) {
  private static final int MAX_INLINE_VIEW_BYTES = 12;

  boolean isNull(int i) {
    return validity != null && !Bitmaps.get(validity, i);
  }

  boolean hasNulls() {
    return validity != null && BitVectorHelper.getNullCount(validity, length) > 0;
  }

  Array child() {
    return children.get(0);
  }

  /** The bytes or bits of the values, if they are in one buffer. */
  ArrowBuf data() {
    return buffers.get(buffers.size() - 1);
  }

  /** Where a value starts among the bytes, or among the child's items. */
  long offset(int i) {
    return shape.layout() == Layout.FIXED_BYTES || shape.layout() == Layout.FIXED_LIST
        ? (long) i * shape.width()
        : Integers.get(buffers.get(0), shape.width(), i);
  }

  /** The bytes or items of a value. */
  long size(int i) {
    return switch (shape.layout()) {
      case BYTE_VIEWS -> buffers.get(0).getInt((long) i * Shape.VIEW_BYTES);
      case LIST_VIEW -> Integers.get(buffers.get(1), shape.width(), i);
      default -> offset(i + 1) - offset(i);
    };
  }

  /** The buffer that holds a view's bytes. */
  ArrowBuf viewed(int i) {
    return size(i) <= MAX_INLINE_VIEW_BYTES
        ? buffers.get(0)
        : buffers.subList(1, buffers.size()).get(viewWord(i, 2));
  }

  long viewedOffset(int i) {
    return size(i) <= MAX_INLINE_VIEW_BYTES
        ? (long) i * Shape.VIEW_BYTES + Integer.BYTES
        : viewWord(i, 3);
  }

  /** An integer, a time, or a dictionary's index. */
  long integer(int i) {
    DictionaryEncoding dictionary = shape.field().getDictionary();
    ArrowType type = dictionary == null ? shape.type() : dictionary.getIndexType();
    long value = Integers.get(buffers.get(0), shape.width(), i);
    return type instanceof ArrowType.Int integer && !integer.getIsSigned()
        ? value & (-1L >>> (Long.SIZE - integer.getBitWidth()))
        : value;
  }

  /** Which child of a union holds a value, or -1 if its type id is unknown. */
  int member(int i) {
    int[] ids = ((ArrowType.Union) shape.type()).getTypeIds();
    byte id = buffers.get(0).getByte(i);
    return ids == null ? id : Ints.indexOf(ids, id);
  }

  int positionInMember(int i) {
    return shape.layout() == Layout.SPARSE_UNION
        ? i
        : buffers.get(1).getInt((long) i * Integer.BYTES);
  }

  /** Which of the runs holds a value. */
  int run(int i) {
    return Integers.first(0, child().length, run -> child().integer(run) > i);
  }

  private int viewWord(int i, int word) {
    return buffers.get(0).getInt((long) i * Shape.VIEW_BYTES + (long) word * Integer.BYTES);
  }
}
