package io.sediment.rrd;

import java.nio.ByteBuffer;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Builds the offsets of strings or lists. */
final class Offsets {
  private final GrowingBuffer buffer;
  private final int width;

  Offsets(GrowingBuffer buffer, ArrowType type) {
    this.buffer = buffer;
    this.width = Fields.offsetWidth(type);
  }

  int width() {
    return width;
  }

  /**
   * Adds the rows of a source that has offsets of this width, whose values are to follow the {@code
   * end} that are there. Returns where those values lie in the source.
   */
  ArrayView.Span copy(ArrayView source, int start, int count, int end) {
    ArrayView.Span span = source.values(start, count);
    int position = extend(count);
    long shift = (long) end - span.start();
    long previous = span.start();
    boolean ascending = true;
    ByteBuffer stored = source.buffer(0);
    for (int i = 0; i < count; i++) {
      int at = (start + i + 1) * width;
      long offset = width == Integer.BYTES ? stored.getInt(at) : stored.getLong(at);
      ascending &= offset >= previous;
      previous = offset;
      put(position + i * width, offset + shift);
    }
    source.require(ascending);
    return span;
  }

  /** Adds rows of {@code each} values, which are to follow the {@code end} that are there. */
  void addEqual(int count, int each, int end) {
    int position = extend(count);
    for (int i = 0; i < count; i++) {
      put(position + i * width, end + (i + 1L) * each);
    }
  }

  /** Even an empty array has its first offset. */
  int extend(int count) {
    if (buffer.size() == 0) {
      buffer.putZeros(width);
    }
    return buffer.extend((long) count * width);
  }

  private void put(int position, long offset) {
    if (width == Integer.BYTES) {
      buffer.view().putInt(position, (int) offset);
    } else {
      buffer.view().putLong(position, offset);
    }
  }
}
