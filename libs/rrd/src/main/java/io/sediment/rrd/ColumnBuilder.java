package io.sediment.rrd;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Builds an Arrow array from runs of stored ones, by copying their bytes. Whatever the sources
 * hold, the result is valid, so native code may read it unchecked.
 */
public abstract class ColumnBuilder implements AutoCloseable {
  final Field field;
  final List<ColumnBuilder> children;

  private final BufferAllocator allocator;
  private final List<GrowingBuffer> buffers = new ArrayList<>();
  private final GrowingBuffer validity;
  private final BitSet nulls = new BitSet();
  private int length;

  ColumnBuilder(Field field, BufferAllocator allocator) {
    this.field = field;
    this.children = field.getChildren().stream().map(child -> of(child, allocator)).toList();
    this.allocator = allocator;
    this.validity = new GrowingBuffer(allocator);
  }

  /** The field's type must be one that {@link Sorbet#dataframeColumn} gives. */
  public static ColumnBuilder of(Field field, BufferAllocator allocator) {
    return switch (field.getType().getTypeID()) {
      case Bool -> new BooleanBuilder(field, allocator);
      case Utf8, Binary, LargeUtf8, LargeBinary -> new BytesBuilder(field, allocator);
      case List, LargeList, Map -> new ListBuilder(field, allocator);
      case FixedSizeList -> new FixedSizeListBuilder(field, allocator);
      case Struct, Null -> new StructBuilder(field, allocator);
      case Union -> new UnionBuilder(field, allocator);
      default -> new FixedWidthBuilder(field, allocator);
    };
  }

  /**
   * Appends rows of an array whose type is this one's, or a narrower one.
   *
   * @throws RrdException if the source is malformed or of another type; only closing is then left
   */
  public final void append(ArrayView source, int start, int count) {
    source.requireRows(start, count);
    ArrowType type = source.type();
    if (count == 0) {
      return;
    }
    if (source.isIndirect()) {
      appendDecoded(source, start, count);
    } else if (type instanceof ArrowType.Null) {
      appendNulls(count);
    } else if (type.equals(field.getType()) || Fields.flatType(type).equals(field.getType())) {
      int first = addRows(count);
      for (int i = 0; source.hasMask() && i < count; i++) {
        if (source.isMasked(start + i)) {
          nulls.set(first + i);
        }
      }
      copy(source, start, count);
    } else {
      throw misfit();
    }
  }

  /** Does what appending the same rows so many times would. */
  public final void repeat(ArrayView source, int start, int count, int times) {
    source.requireRows(start, count);
    boolean hasNulls = count == 1 ? source.isMasked(start) : source.hasMask();
    if (count > 0 && !hasNulls && !source.isIndirect() && source.type().equals(field.getType())) {
      repeatValues(source, start, count, times);
    } else if (count > 0) {
      appendEachTime(source, start, count, times);
    }
  }

  /** A field that allows no nulls gets zeros. That is right below a null, where none is seen. */
  public final void appendNulls(int count) {
    int first = addRows(count);
    if (field.isNullable()) {
      nulls.set(first, first + count);
    }
    pad(count);
  }

  /** About what a row takes besides the bytes of its strings and the elements of its lists. */
  public long fixedBytes() {
    return 1 + children.stream().mapToLong(ColumnBuilder::fixedBytes).sum();
  }

  /** Lists the array as a record batch does. The buffers are valid until the close. */
  public final void unload(List<ArrowFieldNode> nodes, List<ArrowBuf> contents) {
    ArrowType type = field.getType();
    if (type instanceof ArrowType.Null) {
      nodes.add(new ArrowFieldNode(length, length));
    } else if (type instanceof ArrowType.Union) {
      nodes.add(new ArrowFieldNode(length, 0));
    } else {
      nodes.add(new ArrowFieldNode(length, nulls.cardinality()));
      nulls.flip(0, length);
      validity.putBits(nulls, length);
      contents.add(validity.contents());
    }
    complete();
    buffers.forEach(buffer -> contents.add(buffer.contents()));
    children.forEach(child -> child.unload(nodes, contents));
  }

  /** Leaves the builder empty, and ready for another array. */
  @Override
  public final void close() {
    validity.close();
    buffers.forEach(GrowingBuffer::close);
    children.forEach(ColumnBuilder::close);
    nulls.clear();
    length = 0;
  }

  /** Adds the values of rows that have already been counted. */
  abstract void copy(ArrayView source, int start, int count);

  /** Counts and adds rows of this very type, none of them null. */
  void repeatValues(ArrayView source, int start, int count, int times) {
    appendEachTime(source, start, count, times);
  }

  /** Adds placeholders for rows that have already been counted. */
  abstract void pad(int count);

  /** Writes whatever the buffers still lack. */
  void complete() {}

  /** Call it in the order that Arrow gives the type's buffers. */
  final GrowingBuffer newBuffer() {
    var buffer = new GrowingBuffer(allocator);
    buffers.add(buffer);
    return buffer;
  }

  final int length() {
    return length;
  }

  /** Counts further rows, and returns the first of them. */
  final int addRows(long count) {
    if (count > Integer.MAX_VALUE - length) {
      throw GrowingBuffer.tooLarge();
    }
    int first = length;
    length += (int) count;
    return first;
  }

  final void markNull(int row) {
    nulls.set(row);
  }

  final RrdException misfit() {
    return RrdException.damaged(
        "'%s' is not of the type that the recording's schema states, %s"
            .formatted(field.getName(), Sorbet.describe(field)));
  }

  private void appendEachTime(ArrayView source, int start, int count, int times) {
    for (int i = 0; i < times; i++) {
      append(source, start, count);
    }
  }

  private void appendDecoded(ArrayView source, int start, int count) {
    for (int row = start; row < start + count; row++) {
      ArrayView.Slot value = source.isMasked(row) ? null : source.indirect(row);
      if (value == null) {
        appendNulls(1);
      } else {
        append(value.array(), value.row(), 1);
      }
    }
  }
}
