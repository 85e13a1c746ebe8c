package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.primitives.Ints;
import io.sediment.schemas.pack.Cell;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * One Arrow array, read in place. Its buffers are known to be long enough for its rows; the offsets
 * in them are checked as they are followed, and a bad one gives an {@link RrdException}.
 */
public final class ArrayView {
  private static final int VIEW_BYTES = 16;
  private static final int INLINE_VIEW_BYTES = 12;

  private final Field field;
  private final int length;
  private final @Nullable ByteBuffer validity;
  private final List<ByteBuffer> buffers;
  private final List<ArrayView> children;
  private final @Nullable ArrayView dictionary;

  /** A row of an array. */
  record Slot(ArrayView array, int row) {}

  /** Rows of a child array, the end excluded. */
  record Span(int start, int end) {
    int length() {
      return end - start;
    }
  }

  ArrayView(
      Field field,
      int length,
      @Nullable ByteBuffer validity,
      List<ByteBuffer> buffers,
      List<ArrayView> children,
      @Nullable ArrayView dictionary) {
    this.field = field;
    this.length = length;
    this.validity = validity;
    this.buffers = buffers;
    this.children = children;
    this.dictionary = dictionary;
  }

  public boolean isNull(int row) {
    if (isMasked(row)) {
      return true;
    }
    Slot value = indirect(row);
    return value != null && value.array.isNull(value.row);
  }

  /**
   * The bytes of a string, a binary or a little-endian number, in a big-endian buffer of their own.
   */
  public ByteBuffer bytes(int row) {
    Objects.checkIndex(row, length);
    Slot value = indirect(row);
    if (value != null) {
      return value.array.bytes(value.row);
    }
    return switch (type().getTypeID()) {
      case Utf8, Binary, LargeUtf8, LargeBinary -> {
        Span span = values(row, 1);
        yield between(span.start, span.end, buffers.get(1));
      }
      case Utf8View, BinaryView -> viewed(row * VIEW_BYTES);
      default -> {
        int width = Fields.byteWidth(type());
        if (width < 0) {
          throw new RrdException(
              "has a column '%s' of type %s, where text or bytes belong."
                  .formatted(field.getName(), Sorbet.describe(field)));
        }
        yield buffers.get(0).slice(row * width, width);
      }
    };
  }

  /** A copy of the value, with dictionaries decoded. */
  public Cell cell(int row) {
    return new CellReader().read(this, row);
  }

  /** These integers as indexes of the given values. */
  ArrayView into(ArrayView values) {
    return new ArrayView(field, length, validity, buffers, children, values);
  }

  String name() {
    return field.getName();
  }

  ArrowType type() {
    return field.getType();
  }

  int length() {
    return length;
  }

  List<ArrayView> children() {
    return children;
  }

  /** The child of that name, which is most likely at the given position. */
  @Nullable ArrayView child(String name, int position) {
    if (position < children.size() && children.get(position).name().equals(name)) {
      return children.get(position);
    }
    return children.stream().filter(child -> child.name().equals(name)).findFirst().orElse(null);
  }

  ByteBuffer buffer(int position) {
    return buffers.get(position);
  }

  boolean isIndirect() {
    return dictionary != null || type() instanceof ArrowType.RunEndEncoded;
  }

  boolean hasOffsets() {
    return Fields.offsetWidth(type()) > 0;
  }

  /** Whether any row may be masked. */
  public boolean hasMask() {
    return validity != null;
  }

  /** Whether the row is null in this array itself, whatever it points to. */
  public boolean isMasked(int row) {
    Objects.checkIndex(row, length);
    return validity != null ? !bit(validity, row) : type() instanceof ArrowType.Null;
  }

  boolean getBoolean(int row) {
    return bit(buffers.get(0), row);
  }

  long getLong(int row) {
    return buffers.get(0).getLong(row * Long.BYTES);
  }

  /** For a number of 32 or 64 bits. */
  long signed(int row) {
    return offset(0, row, Fields.byteWidth(type()));
  }

  /** Where a dictionary or a run keeps the row's value, or null if this array does. */
  @Nullable Slot indirect(int row) {
    if (dictionary != null) {
      return dictionary.slot(unsigned(row));
    }
    if (!(type() instanceof ArrowType.RunEndEncoded)) {
      return null;
    }
    ArrayView ends = children.get(0);
    int low = 0;
    int high = ends.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ends.unsigned(middle) <= row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return children.get(1).slot(low);
  }

  /** The chosen member of a union. */
  Slot member(int row) {
    ArrowType.Union union = (ArrowType.Union) type();
    int member = Ints.indexOf(union.getTypeIds(), buffers.get(0).get(row));
    require(member >= 0);
    return children.get(member).slot(union.getMode() == UnionMode.Dense ? offset(1, row, 4) : row);
  }

  /** The elements of any kind of list. */
  Span elements(int row) {
    return switch (type().getTypeID()) {
      case ListView -> span(offset(0, row, 4), offset(0, row, 4) + offset(1, row, 4));
      case LargeListView -> span(offset(0, row, 8), offset(0, row, 8) + offset(1, row, 8));
      default -> values(row, 1);
    };
  }

  /** The bytes or elements of one or more rows, for the types that keep them back to back. */
  Span values(int row, int count) {
    if (type() instanceof ArrowType.FixedSizeList list) {
      return span((long) row * list.getListSize(), ((long) row + count) * list.getListSize());
    }
    int width = Fields.offsetWidth(type());
    return span(offset(0, row, width), offset(0, row + count, width));
  }

  /** Whether a list of booleans starts with true. */
  public boolean startsWithTrue(int row) {
    Span span = elements(row);
    ArrayView items = children.get(0);
    return span.start < span.end
        && items.type() instanceof ArrowType.Bool
        && !items.isMasked(span.start)
        && items.getBoolean(span.start);
  }

  /** Each value as a list of one. */
  ArrayView inLists(Field list) {
    ByteBuffer offsets = ByteBuffer.allocate((length + 1) * Integer.BYTES).order(LITTLE_ENDIAN);
    for (int row = 0; row <= length; row++) {
      offsets.putInt(row * Integer.BYTES, row);
    }
    return new ArrayView(list, length, validity, List.of(offsets), List.of(this), null);
  }

  void requireRows(int start, int count) {
    require(start >= 0 && count >= 0 && count <= length - start);
  }

  Slot slot(long row) {
    require(row >= 0 && row < length);
    return new Slot(this, (int) row);
  }

  private Span span(long start, long end) {
    int available = children.isEmpty() ? buffers.get(1).limit() : children.get(0).length;
    require(start >= 0 && start <= end && end <= available);
    return new Span((int) start, (int) end);
  }

  private long unsigned(int row) {
    ByteBuffer values = buffers.get(0);
    return switch (Fields.byteWidth(type())) {
      case 1 -> Byte.toUnsignedLong(values.get(row));
      case 2 -> Short.toUnsignedLong(values.getShort(row * 2));
      case 4 -> Integer.toUnsignedLong(values.getInt(row * 4));
      default -> getLong(row);
    };
  }

  private long offset(int buffer, int row, int width) {
    return width == Integer.BYTES
        ? buffers.get(buffer).getInt(row * width)
        : buffers.get(buffer).getLong(row * width);
  }

  /**
   * A view is a length, then the value if it is short, or else a prefix, a buffer and an offset.
   */
  private ByteBuffer viewed(int view) {
    ByteBuffer views = buffers.get(0);
    long size = views.getInt(view);
    if (size <= INLINE_VIEW_BYTES) {
      return between(view + 4L, view + 4L + size, views);
    }
    int buffer = views.getInt(view + 8);
    long start = views.getInt(view + 12);
    require(buffer >= 0 && buffer < buffers.size() - 1);
    return between(start, start + size, buffers.get(buffer + 1));
  }

  private ByteBuffer between(long start, long end, ByteBuffer data) {
    require(start >= 0 && start <= end && end <= data.limit());
    return data.slice((int) start, (int) (end - start));
  }

  private static boolean bit(ByteBuffer bits, int index) {
    return (bits.get(index >>> 3) >> (index & 7) & 1) != 0;
  }

  void require(boolean inBounds) {
    if (!inBounds) {
      throw RrdException.damaged("array '" + field.getName() + "' points outside its data");
    }
  }
}
