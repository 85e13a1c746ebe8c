package io.sediment.rrd;

import java.util.List;
import java.util.Map;

/** Tells how large stored rows are when they are copied out, which can be far above their size. */
public final class DecodedSizes {
  private DecodedSizes() {}

  /**
   * About the bytes that a {@link ColumnBuilder} needs for these rows. The counting may stop once
   * it is past the limit.
   */
  public static long of(ArrayView array, int start, int count, long limit) {
    array.requireRows(start, count);
    if (count == 0) {
      return 0;
    }
    if (array.isIndirect()) {
      return byRow(array, start, count, limit);
    }
    return switch (array.type().getTypeID()) {
      case Null, Bool -> count;
      case Utf8, Binary, LargeUtf8, LargeBinary -> {
        ArrayView.Span span = array.values(start, count);
        yield 4L * count + span.length();
      }
      case List, LargeList, Map, FixedSizeList ->
          4L * count + items(array, array.values(start, count), limit);
      case Struct -> {
        long bytes = count;
        for (ArrayView member : array.children()) {
          bytes += of(member, start, count, limit - bytes);
        }
        yield bytes;
      }
      case Utf8View, BinaryView, ListView, LargeListView, Union ->
          byRow(array, start, count, limit);
      default -> (long) count * Math.max(1, Fields.byteWidth(array.type()));
    };
  }

  private static long byRow(ArrayView array, int start, int count, long limit) {
    long bytes = 0;
    for (int row = start; row < start + count && bytes <= limit; row++) {
      bytes += 4 + (array.isMasked(row) ? 0 : value(array, row, limit - bytes));
    }
    return bytes;
  }

  private static long value(ArrayView array, int row, long limit) {
    ArrayView.Slot slot = array.indirect(row);
    if (slot != null) {
      return of(slot.array(), slot.row(), 1, limit);
    }
    return switch (array.type().getTypeID()) {
      case Union -> {
        ArrayView.Slot member = array.member(row);
        yield of(member.array(), member.row(), 1, limit);
      }
      case ListView, LargeListView -> items(array, array.elements(row), limit);
      default -> array.bytes(row).remaining();
    };
  }

  private static long items(ArrayView list, ArrayView.Span span, long limit) {
    return of(list.children().get(0), span.start(), span.length(), limit);
  }
}
