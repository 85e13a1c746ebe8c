package io.sediment.rrd;

import com.google.common.math.IntMath;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds an array of lists of one length. */
final class FixedSizeListBuilder extends ColumnBuilder {
  private final int size;
  private final ColumnBuilder items;

  FixedSizeListBuilder(Field field, BufferAllocator allocator) {
    super(field, allocator);
    size = ((ArrowType.FixedSizeList) field.getType()).getListSize();
    items = children.get(0);
  }

  @Override
  public long fixedBytes() {
    return 1 + size * Math.min(items.fixedBytes(), Integer.MAX_VALUE);
  }

  @Override
  void copy(ArrayView source, int start, int count) {
    ArrayView.Span span = source.values(start, count);
    items.append(source.children().get(0), span.start(), span.length());
  }

  @Override
  void repeatValues(ArrayView source, int start, int count, int times) {
    ArrayView.Span span = source.values(start, count);
    addRows((long) count * times);
    items.repeat(source.children().get(0), span.start(), span.length(), times);
  }

  @Override
  void pad(int count) {
    int total = IntMath.saturatedMultiply(count, size);
    if (total == Integer.MAX_VALUE) {
      throw GrowingBuffer.tooLarge();
    }
    items.appendNulls(total);
  }
}
