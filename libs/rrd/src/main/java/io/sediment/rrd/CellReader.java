package io.sediment.rrd;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.sediment.schemas.pack.Cell;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.DecimalVector;

/** Copies one value out of an array, up to a size: a few bytes of Arrow can stand for billions. */
final class CellReader {
  static final int MAX_BYTES = 16 << 20;

  /** Charged for each value besides its bytes, so a cell holds about a million at most. */
  private static final int VALUE_COST = 16;

  private long allowance = MAX_BYTES;

  static RrdException tooLarge() {
    return new RrdException(
        "has properties of more than a million values or 16 MiB. Log that data on an ordinary entity.");
  }

  static Cell listOf(Cell element) {
    return Cell.newBuilder()
        .setElements(io.sediment.schemas.pack.Cells.newBuilder().addCells(element))
        .build();
  }

  Cell read(ArrayView array, int row) {
    charge(VALUE_COST);
    if (array.isMasked(row)) {
      return Cell.getDefaultInstance();
    }
    ArrayView.Slot value = array.indirect(row);
    if (value != null) {
      return read(value.array(), value.row());
    }
    Cell.Builder cell = Cell.newBuilder();
    switch (array.type().getTypeID()) {
      case Bool ->
          cell.setScalar(ByteString.copyFrom(new byte[] {(byte) (array.getBoolean(row) ? 1 : 0)}));
      case Utf8, LargeUtf8, Utf8View -> cell.setScalar(text(array, row));
      case Decimal -> cell.setScalar(widened(scalar(array, row)));
      case Struct ->
          cell.setElements(named(Lists.transform(array.children(), child -> child.slot(row))));
      case Union -> cell.setElements(named(List.of(array.member(row))));
      case List, LargeList, ListView, LargeListView, FixedSizeList, Map ->
          cell.setElements(elements(array, row));
      default -> cell.setScalar(scalar(array, row));
    }
    return cell.build();
  }

  private io.sediment.schemas.pack.Cells elements(ArrayView list, int row) {
    var elements = io.sediment.schemas.pack.Cells.newBuilder();
    ArrayView.Span span = list.elements(row);
    for (int element = span.start(); element < span.end(); element++) {
      elements.addCells(read(list.children().get(0), element));
    }
    return elements.build();
  }

  private io.sediment.schemas.pack.Cells named(List<ArrayView.Slot> slots) {
    var members = io.sediment.schemas.pack.Cells.newBuilder();
    for (ArrayView.Slot slot : slots) {
      charge(slot.array().name().length());
      members.addNames(slot.array().name()).addCells(read(slot.array(), slot.row()));
    }
    return members.build();
  }

  /** One bad string would make clients refuse every table that it is copied into. */
  private ByteString text(ArrayView array, int row) {
    ByteString text = scalar(array, row);
    if (!text.isValidUtf8()) {
      throw RrdException.damaged("a string is not valid UTF-8");
    }
    return text;
  }

  /** Arrow's vectors hold no decimal of fewer than 128 bits. */
  private static ByteString widened(ByteString decimal) {
    byte[] bytes = new byte[Math.max(decimal.size(), DecimalVector.TYPE_WIDTH)];
    Arrays.fill(bytes, (byte) (decimal.byteAt(decimal.size() - 1) < 0 ? -1 : 0));
    decimal.copyTo(bytes, 0);
    return ByteString.copyFrom(bytes);
  }

  private ByteString scalar(ArrayView array, int row) {
    ByteBuffer bytes = array.bytes(row);
    charge(bytes.remaining());
    return ByteString.copyFrom(bytes);
  }

  private void charge(int cost) {
    allowance -= cost;
    if (allowance < 0) {
      throw tooLarge();
    }
  }
}
