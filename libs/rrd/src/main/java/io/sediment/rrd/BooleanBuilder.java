package io.sediment.rrd;

import java.util.BitSet;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds an array of booleans. */
final class BooleanBuilder extends ColumnBuilder {
  private final GrowingBuffer values = newBuffer();
  private final BitSet trues = new BitSet();

  BooleanBuilder(Field field, BufferAllocator allocator) {
    super(field, allocator);
  }

  @Override
  void copy(ArrayView source, int start, int count) {
    int first = length() - count;
    for (int i = 0; i < count; i++) {
      trues.set(first + i, source.getBoolean(start + i));
    }
  }

  @Override
  void pad(int count) {
    trues.clear(length() - count, length());
  }

  @Override
  void complete() {
    values.putBits(trues.get(0, length()), length());
  }
}
