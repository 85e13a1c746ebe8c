package io.sediment.rrd;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds an array of structs, or of the null type. A member that a source lacks is null. */
final class StructBuilder extends ColumnBuilder {
  StructBuilder(Field field, BufferAllocator allocator) {
    super(field, allocator);
  }

  @Override
  void copy(ArrayView source, int start, int count) {
    for (int position = 0; position < children.size(); position++) {
      ColumnBuilder member = children.get(position);
      ArrayView stored = source.child(member.field.getName(), position);
      if (stored == null) {
        member.appendNulls(count);
      } else {
        member.append(stored, start, count);
      }
    }
  }

  @Override
  void pad(int count) {
    children.forEach(member -> member.appendNulls(count));
  }
}
