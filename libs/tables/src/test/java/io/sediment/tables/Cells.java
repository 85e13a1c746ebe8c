package io.sediment.tables;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.Rows;
import io.sediment.rrd.Fields;
import io.sediment.rrd.Ipc;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Rows of any type as plain values that compare bit for bit. A row, a struct and a list are each a
 * list, and anything else is its bytes.
 */
final class Cells {
  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<ArrowBuf> buffers = new ArrayList<>();
  private final RandomColumns hidden;

  private Cells(RandomColumns hidden) {
    this.hidden = hidden;
  }

  /** As a client sends them, with arbitrary values under some of the nulls. */
  static Rows send(
      Schema schema, List<List<List<?>>> batches, RandomColumns hidden, BufferAllocator allocator) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new WriteChannel(Channels.newChannel(bytes))) {
      MessageSerializer.serialize(out, schema);
      for (List<List<?>> rows : batches) {
        var cells = new Cells(hidden);
        cells.members(schema.getFields(), rows);
        try (var batch = new ArrowRecordBatch(rows.size(), cells.nodes, cells.buffers)) {
          MessageSerializer.serialize(out, batch);
        }
        cells.buffers.forEach(ArrowBuf::close);
      }
      ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ArrowStreams.read(new ByteArrayInputStream(bytes.toByteArray()), allocator);
  }

  /** Closes the rows. */
  static List<List<?>> read(Rows rows) {
    var all = new ArrayList<List<?>>();
    try (rows) {
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.getRowCount(); row++) {
          all.add(members(batch.getFieldVectors(), row));
        }
      }
    }
    return all;
  }

  private static List<?> members(List<FieldVector> vectors, int row) {
    return vectors.stream().map(vector -> cell(vector, row)).toList();
  }

  private static @Nullable Object cell(FieldVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof BitVector flags) {
      return ByteString.copyFrom(new byte[] {(byte) flags.get(row)});
    }
    if (vector instanceof StructVector) {
      return members(vector.getChildrenFromFields(), row);
    }
    if (vector.getChildrenFromFields().isEmpty()) {
      byte[] bytes = new byte[offset(vector, row + 1) - offset(vector, row)];
      if (bytes.length > 0) {
        vector.getDataBuffer().getBytes(offset(vector, row), bytes);
      }
      return ByteString.copyFrom(bytes);
    }
    FieldVector items = vector.getChildrenFromFields().get(0);
    return IntStream.range(offset(vector, row), offset(vector, row + 1))
        .mapToObj(item -> cell(items, item))
        .toList();
  }

  private static int offset(FieldVector vector, int row) {
    ArrowType type = vector.getField().getType();
    int width = offsetBytes(type);
    return width == 0 ? row * fixedSize(type) : vector.getOffsetBuffer().getInt((long) row * width);
  }

  private static int offsetBytes(ArrowType type) {
    return switch (type.getTypeID()) {
      case Utf8, Binary, List -> Integer.BYTES;
      case LargeUtf8, LargeBinary, LargeList -> Long.BYTES;
      default -> 0;
    };
  }

  /** In items for a list, and else in bytes. */
  static int fixedSize(ArrowType type) {
    return type instanceof ArrowType.FixedSizeList list
        ? list.getListSize()
        : Fields.byteWidth(type);
  }

  private void members(List<Field> fields, List<?> structs) {
    for (int i = 0; i < fields.size(); i++) {
      int at = i;
      array(
          fields.get(i),
          structs.stream().map(each -> each == null ? null : ((List<?>) each).get(at)).toList());
    }
  }

  private void array(Field field, List<?> cells) {
    nodes.add(new ArrowFieldNode(cells.size(), Collections.frequency(cells, null)));
    ArrowType type = field.getType();
    if (type instanceof ArrowType.Null) {
      return;
    }
    bits(cells, Objects::nonNull);
    List<?> values = hidden.underNulls(field, cells);
    switch (type.getTypeID()) {
      case Bool -> bits(values, value -> value instanceof ByteString bit && bit.byteAt(0) == 1);
      case Struct -> members(field.getChildren(), values);
      case List, LargeList, FixedSizeList -> {
        List<?> none = Collections.nCopies(offsetBytes(type) > 0 ? 0 : fixedSize(type), null);
        List<List<?>> lists =
            values.stream().<List<?>>map(value -> value == null ? none : (List<?>) value).toList();
        offsets(type, lists.stream().map(List::size).toList());
        array(field.getChildren().get(0), lists.stream().flatMap(List::stream).toList());
      }
      default -> {
        ByteString none =
            ByteString.copyFrom(new byte[offsetBytes(type) > 0 ? 0 : fixedSize(type)]);
        List<ByteString> strings =
            values.stream().map(value -> value == null ? none : (ByteString) value).toList();
        offsets(type, strings.stream().map(ByteString::size).toList());
        var data = new ByteArrayOutputStream();
        strings.forEach(each -> data.writeBytes(each.toByteArray()));
        buffer(data.toByteArray());
      }
    }
  }

  private void offsets(ArrowType type, List<Integer> sizes) {
    int width = offsetBytes(type);
    if (width > 0) {
      ByteBuffer offsets = ByteBuffer.allocate((sizes.size() + 1) * width).order(LITTLE_ENDIAN);
      for (int i = 0; i < sizes.size(); i++) {
        offsets.putInt((i + 1) * width, offsets.getInt(i * width) + sizes.get(i));
      }
      buffer(offsets.array());
    }
  }

  private void bits(List<?> values, Predicate<Object> isSet) {
    var bits = new BitSet();
    IntStream.range(0, values.size()).forEach(i -> bits.set(i, isSet.test(values.get(i))));
    buffer(Arrays.copyOf(bits.toByteArray(), (values.size() + 7) / 8));
  }

  private void buffer(byte[] bytes) {
    ArrowBuf buffer = Ipc.ALLOCATOR.buffer(bytes.length + 1L);
    buffer.writeBytes(bytes);
    buffers.add(buffer);
  }
}
