package io.sediment.rows;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;

/** Makes a plain array of some of another's values, sharing their bytes where it can. */
final class Slices {
  private Slices() {}

  /** The shape is the plain form of the array's own. */
  static Array of(Array from, int start, int count, Shape plain, Scope scope) {
    Shape shape = from.shape();
    if (shape.isPlain() && count == from.length() && count > 0) {
      return from;
    }
    Layout layout = plain.layout();
    if (count == 0
        || shape.layout() != layout
        || shape.width() != plain.width()
        || layout == Layout.DENSE_UNION) {
      return ArrayBuilder.copy(from, start, count, plain, scope);
    }
    List<ArrowBuf> buffers = new ArrayList<>();
    List<Array> children = new ArrayList<>();
    if (layout.hasOffsets()) {
      buffers.add(offsets(from, start, count, scope));
    }
    switch (layout) {
      case BITS -> buffers.add(scope.bitmap(from.data(), start, count));
      case FIXED_BYTES, BYTES -> {
        long first = from.offset(start);
        buffers.add(from.data().slice(first, from.offset(start + count) - first));
      }
      case FIXED_LIST, LIST -> {
        int first = (int) from.offset(start);
        int items = (int) from.offset(start + count) - first;
        children.add(of(from.child(), first, items, plain.child(), scope));
      }
      default -> {
        for (int i = 0; i < plain.children().size(); i++) {
          children.add(of(from.children().get(i), start, count, plain.children().get(i), scope));
        }
      }
    }
    ArrowBuf validity =
        from.validity() == null ? null : scope.bitmap(from.validity(), start, count);
    return new Array(plain, count, validity, buffers, children);
  }

  private static ArrowBuf offsets(Array from, int start, int count, Scope scope) {
    int width = from.shape().width();
    ArrowBuf offsets = scope.allocate((count + 1L) * width);
    long first = from.offset(start);
    for (int i = 0; i <= count; i++) {
      Integers.set(offsets, width, i, from.offset(start + i) - first);
    }
    return offsets;
  }
}
