package io.sediment.rrd;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds an array of lists or maps. */
final class ListBuilder extends ColumnBuilder {
  private final Offsets offsets;
  private final ColumnBuilder items;

  ListBuilder(Field field, BufferAllocator allocator) {
    super(field, allocator);
    offsets = new Offsets(newBuffer(), field.getType());
    items = children.get(0);
  }

  @Override
  public long fixedBytes() {
    return offsets.width();
  }

  @Override
  void copy(ArrayView source, int start, int count) {
    if (source.hasOffsets()) {
      appendItems(source, offsets.copy(source, start, count, items.length()));
      return;
    }
    for (int row = start; row < start + count; row++) {
      ArrayView.Span span = source.isMasked(row) ? new ArrayView.Span(0, 0) : source.elements(row);
      offsets.addEqual(1, span.length(), items.length());
      appendItems(source, span);
    }
  }

  @Override
  void repeatValues(ArrayView source, int start, int count, int times) {
    if (count > 1) {
      super.repeatValues(source, start, count, times);
      return;
    }
    ArrayView.Span span = source.values(start, 1);
    addRows(times);
    offsets.addEqual(times, span.length(), items.length());
    items.repeat(source.children().get(0), span.start(), span.length(), times);
  }

  @Override
  void pad(int count) {
    offsets.addEqual(count, 0, items.length());
  }

  @Override
  void complete() {
    offsets.extend(0);
  }

  private void appendItems(ArrayView source, ArrayView.Span span) {
    items.append(source.children().get(0), span.start(), span.length());
  }
}
