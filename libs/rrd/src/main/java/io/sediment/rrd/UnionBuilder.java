package io.sediment.rrd;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds a dense union whose members are numbered from 0. */
final class UnionBuilder extends ColumnBuilder {
  private final GrowingBuffer members = newBuffer();
  private final GrowingBuffer offsets = newBuffer();

  UnionBuilder(Field field, BufferAllocator allocator) {
    super(field, allocator);
  }

  @Override
  public long fixedBytes() {
    return 1 + Integer.BYTES;
  }

  @Override
  void copy(ArrayView source, int start, int count) {
    for (int row = start; row < start + count; row++) {
      ArrayView.Slot value = source.member(row);
      choose(source.children().indexOf(value.array())).append(value.array(), value.row(), 1);
    }
  }

  /** A union has no nulls of its own, so they go to its first member. */
  @Override
  void pad(int count) {
    for (int i = 0; i < count; i++) {
      choose(0).appendNulls(1);
    }
  }

  private ColumnBuilder choose(int position) {
    if (position >= children.size()) {
      throw misfit();
    }
    ColumnBuilder member = children.get(position);
    int at = members.extend(1);
    members.view().put(at, (byte) position);
    at = offsets.extend(Integer.BYTES);
    offsets.view().putInt(at, member.length());
    return member;
  }
}
