package io.sediment.rows;

import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Copies values into a plain array that grows. They may come from any layout of the same kind of
 * value, so this is also what decodes dictionaries, runs and views.
 */
final class ArrayBuilder {
  private static final int FIRST_BYTES = 64;

  private final Shape shape;
  private final Scope scope;
  private final List<ArrayBuilder> children;
  private final Growing validity = new Growing(true);
  private final Growing offsets = new Growing(false);
  private final Growing data;
  private int length;
  private long dataBytes;

  ArrayBuilder(Shape shape, Scope scope) {
    this.shape = shape;
    this.scope = scope;
    this.children = shape.children().stream().map(child -> new ArrayBuilder(child, scope)).toList();
    this.data = new Growing(shape.layout() == Layout.BITS);
  }

  static Array copy(Array from, int start, int count, Shape shape, Scope scope) {
    ArrayBuilder builder = new ArrayBuilder(shape, scope);
    builder.append(from, start, count);
    return builder.build();
  }

  int length() {
    return length;
  }

  void append(Array from, int start, int count) {
    if (count == 0) {
      return;
    }
    switch (from.shape().layout()) {
      case NULL -> appendNulls(count);
      case DICTIONARY -> appendIndexed(from, start, count);
      case RUNS -> appendRuns(from, start, count);
      default -> {
        reserve(count);
        if (shape.layout().hasValidity()) {
          Bitmaps.copy(from.validity(), start, validity.buffer(), length, count);
        }
        appendValues(from, start, count);
        length += count;
      }
    }
  }

  void appendNulls(long count) {
    reserve(count);
    switch (shape.layout()) {
      case FIXED_BYTES, FIXED_LIST -> pad(count * shape.width());
      case STRUCT -> children.forEach(child -> child.appendNulls(count));
      case BYTES, LIST -> {
        for (int i = 1; i <= count; i++) {
          setOffset(length + i, items());
        }
      }
      case DENSE_UNION -> {
        for (int i = 0; i < count; i++) {
          choose(length + i, 0).appendNulls(1);
        }
      }
      default -> {}
    }
    length += (int) count;
  }

  /** What has been appended, valid until the next change. */
  Array build() {
    reserve(0);
    List<ArrowBuf> buffers =
        switch (shape.layout()) {
          case BITS, FIXED_BYTES -> List.of(data.buffer());
          case BYTES -> List.of(offsets.buffer(), data.buffer());
          case LIST -> List.of(offsets.buffer());
          case DENSE_UNION -> List.of(data.buffer(), offsets.buffer());
          default -> List.of();
        };
    return new Array(
        shape,
        length,
        shape.layout().hasValidity() ? validity.buffer() : null,
        buffers,
        children.stream().map(ArrayBuilder::build).toList());
  }

  /** Gives its memory back before the scope ends. */
  void release() {
    List.of(validity, offsets, data).forEach(Growing::release);
    children.forEach(ArrayBuilder::release);
  }

  private void appendIndexed(Array from, int start, int count) {
    for (int i = start; i < start + count; i++) {
      if (from.isNull(i)) {
        appendNulls(1);
      } else {
        append(from.child(), (int) from.integer(i), 1);
      }
    }
  }

  private void appendRuns(Array from, int start, int count) {
    int run = from.run(start);
    for (int i = start; i < start + count; i++) {
      if (i == from.child().integer(run)) {
        run++;
      }
      append(from.children().get(1), run, 1);
    }
  }

  private void appendValues(Array from, int start, int count) {
    switch (from.shape().layout()) {
      case BITS -> Bitmaps.copy(from.data(), start, data.buffer(), length, count);
      case STRUCT -> {
        for (int i = 0; i < children.size(); i++) {
          children.get(i).append(from.children().get(i), start, count);
        }
      }
      case DENSE_UNION, SPARSE_UNION -> {
        for (int i = 0; i < count; i++) {
          int member = from.member(start + i);
          choose(length + i, member)
              .append(from.children().get(member), from.positionInMember(start + i), 1);
        }
      }
      case BYTE_VIEWS, LIST_VIEW -> appendViews(from, start, count);
      default -> {
        if (shape.layout().hasOffsets()) {
          appendWithOffsets(from, start, count);
        } else if (from.shape().layout() == shape.layout()
            && from.shape().width() == shape.width()) {
          appendItems(from, start, start + count);
        } else {
          appendResized(from, start, count);
        }
      }
    }
  }

  private void appendViews(Array from, int start, int count) {
    for (int i = start; i < start + count; i++) {
      if (!from.isNull(i)) {
        if (shape.layout() == Layout.LIST) {
          children.get(0).append(from.child(), (int) from.offset(i), (int) from.size(i));
        } else {
          appendBytes(from.viewed(i), from.viewedOffset(i), from.size(i));
        }
      }
      setOffset(length + i - start + 1, items());
    }
  }

  private void appendWithOffsets(Array from, int start, int count) {
    long shift = items() - from.offset(start);
    for (int i = 1; i <= count; i++) {
      setOffset(length + i, from.offset(start + i) + shift);
    }
    appendItems(from, start, start + count);
  }

  /** Fills a fixed size from another. A narrow decimal grows, and any other misfit must be null. */
  private void appendResized(Array from, int start, int count) {
    int runStart = start;
    for (int i = start; i < start + count; i++) {
      if (from.size(i) != shape.width()) {
        appendItems(from, runStart, i);
        runStart = i + 1;
        pad(shape.width());
        if (shape.type() instanceof ArrowType.Decimal) {
          data.buffer().setLong(dataBytes - 2 * Long.BYTES, from.integer(i));
          data.buffer().setLong(dataBytes - Long.BYTES, from.integer(i) >> (Long.SIZE - 1));
        }
      }
    }
    appendItems(from, runStart, start + count);
  }

  private void appendItems(Array from, int start, int end) {
    long first = from.offset(start);
    long count = from.offset(end) - first;
    if (children.isEmpty()) {
      appendBytes(from.data(), first, count);
    } else {
      children.get(0).append(from.child(), (int) first, (int) count);
    }
  }

  private void appendBytes(ArrowBuf from, long start, long count) {
    if (count > 0) {
      data.reserve(dataBytes + count).setBytes(dataBytes, from, start, count);
      dataBytes += count;
    }
  }

  private void pad(long items) {
    if (children.isEmpty()) {
      data.reserve(dataBytes + items).setZero(dataBytes, items);
      dataBytes += items;
    } else {
      children.get(0).appendNulls(items);
    }
  }

  private ArrayBuilder choose(int i, int member) {
    ArrayBuilder child = children.get(member);
    data.buffer().setByte(i, member);
    setOffset(i, child.length);
    return child;
  }

  private long items() {
    return children.isEmpty() ? dataBytes : children.get(0).length;
  }

  private void setOffset(int i, long offset) {
    if (offset > Integer.MAX_VALUE && shape.width() == Integer.BYTES) {
      throw new Scope.TooLarge();
    }
    Integers.set(offsets.buffer(), shape.width(), i, offset);
  }

  /** Makes room for all but the bytes and items of further values. */
  private void reserve(long count) {
    long total = length + count;
    if (total >= Integer.MAX_VALUE) {
      throw new Scope.TooLarge();
    }
    Layout layout = shape.layout();
    if (layout.hasValidity()) {
      validity.reserve(Bitmaps.bytes(total));
    }
    if (layout.hasOffsets()) {
      offsets.reserve((total + 1) * shape.width());
      if (length == 0) {
        setOffset(0, 0);
      }
    } else if (layout == Layout.BITS) {
      data.reserve(Bitmaps.bytes(total));
    } else if (layout == Layout.DENSE_UNION) {
      data.reserve(total);
      offsets.reserve(total * shape.width());
    }
  }

  private final class Growing {
    private final boolean cleared;
    private @Nullable ArrowBuf buffer;

    Growing(boolean cleared) {
      this.cleared = cleared;
    }

    ArrowBuf buffer() {
      return reserve(0);
    }

    ArrowBuf reserve(long bytes) {
      ArrowBuf old = buffer;
      long capacity = old == null ? 0 : old.capacity();
      if (old != null && bytes <= capacity) {
        return old;
      }
      ArrowBuf larger = scope.allocate(Math.max(bytes, Math.max(2 * capacity, FIRST_BYTES)));
      if (cleared) {
        larger.setZero(capacity, larger.capacity() - capacity);
      }
      if (old != null) {
        larger.setBytes(0, old, 0, capacity);
        scope.release(old);
      }
      buffer = larger;
      return larger;
    }

    void release() {
      if (buffer != null) {
        scope.release(buffer);
      }
    }
  }
}
