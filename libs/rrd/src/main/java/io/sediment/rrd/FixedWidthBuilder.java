package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds an array of numbers, times or other values of one size. */
public final class FixedWidthBuilder extends ColumnBuilder {
  private final GrowingBuffer values = newBuffer();
  private final int width;

  FixedWidthBuilder(Field field, BufferAllocator allocator) {
    super(field, allocator);
    width = Fields.byteWidth(field.getType());
  }

  /** For a timeline. {@link Chunk#NO_TIME} gives a null. */
  public void appendTimes(long[] times, int start, int count) {
    int first = addRows(count);
    int position = values.extend((long) count * Long.BYTES);
    values
        .view()
        .slice(position, count * Long.BYTES)
        .order(LITTLE_ENDIAN)
        .asLongBuffer()
        .put(times, start, count);
    for (int i = 0; i < count; i++) {
      if (times[start + i] == Chunk.NO_TIME) {
        markNull(first + i);
      }
    }
  }

  @Override
  public long fixedBytes() {
    return width;
  }

  @Override
  void copy(ArrayView source, int start, int count) {
    if (!(source.type() instanceof ArrowType.Decimal decimal && decimal.getBitWidth() < 128)) {
      values.put(source.buffer(0), start * width, count * width);
      return;
    }
    for (int row = start; row < start + count; row++) {
      long value = source.signed(row);
      int position = values.extend(width);
      values.view().putLong(position, value).putLong(position + Long.BYTES, value < 0 ? -1 : 0);
    }
  }

  @Override
  void repeatValues(ArrayView source, int start, int count, int times) {
    addRows((long) count * times);
    values.repeat(source.buffer(0), start * width, count * width, times);
  }

  @Override
  void pad(int count) {
    values.putZeros((long) count * width);
  }
}
