package io.sediment.rrd;

import com.google.common.base.Utf8;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds an array of strings or binaries. */
public final class BytesBuilder extends ColumnBuilder {
  private final Offsets offsets;
  private final GrowingBuffer bytes;
  private final boolean isText;

  BytesBuilder(Field field, BufferAllocator allocator) {
    super(field, allocator);
    ArrowType type = field.getType();
    offsets = new Offsets(newBuffer(), type);
    bytes = newBuffer();
    isText = type instanceof ArrowType.Utf8 || type instanceof ArrowType.LargeUtf8;
  }

  /** Appends one value, which must be valid for the type, so many times. */
  public void repeat(byte[] value, int count) {
    addRows(count);
    offsets.addEqual(count, value.length, bytes.size());
    bytes.repeat(ByteBuffer.wrap(value), 0, value.length, count);
  }

  @Override
  public long fixedBytes() {
    return offsets.width();
  }

  @Override
  void copy(ArrayView source, int start, int count) {
    boolean hasOffsets = source.hasOffsets();
    if (hasOffsets) {
      ArrayView.Span span = offsets.copy(source, start, count, bytes.size());
      bytes.put(source.buffer(1), span.start(), span.length());
    }
    for (int row = start; (isText || !hasOffsets) && row < start + count; row++) {
      ByteBuffer value =
          hasOffsets || !source.isMasked(row) ? source.bytes(row) : ByteBuffer.allocate(0);
      if (isText && !Utf8.isWellFormed(value.array(), value.arrayOffset(), value.limit())) {
        throw RrdException.damaged("a string is not valid UTF-8");
      }
      if (!hasOffsets) {
        offsets.addEqual(1, value.limit(), bytes.size());
        bytes.put(value, 0, value.limit());
      }
    }
  }

  @Override
  void pad(int count) {
    offsets.addEqual(count, 0, bytes.size());
  }

  @Override
  void complete() {
    offsets.extend(0);
  }
}
