package io.sediment.rrd;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Finds the arrays of a batch in an IPC stream, checking that each buffer lies in the body. */
final class BatchDecoder {
  private static final int VIEW_BYTES = 16;

  private final RecordBatch header;
  private final ByteBuffer body;
  private final Map<Long, ArrayView> dictionaries;
  private final FieldNode node = new FieldNode();
  private final org.apache.arrow.flatbuf.Buffer span = new org.apache.arrow.flatbuf.Buffer();
  private final FieldNode.Vector nodes;
  private final org.apache.arrow.flatbuf.Buffer.Vector spans;
  private int nextNode;
  private int nextSpan;
  private int nextViewArray;

  /** Buffers may not share bytes, or a small body could stand for any amount of work. */
  private long unclaimedBytes;

  private BatchDecoder(RecordBatch header, ByteBuffer body, Map<Long, ArrayView> dictionaries) {
    if (header.compression() != null) {
      throw RrdException.damaged("a batch uses Arrow's buffer compression, which Rerun does not");
    }
    this.header = header;
    this.body = body;
    this.dictionaries = dictionaries;
    this.nodes = header.nodesVector();
    this.spans = header.buffersVector();
    this.unclaimedBytes = body.limit();
  }

  /** The fields are those of the stream's own schema message. */
  static IpcBatch decode(ByteBuffer stream, List<Field> fields) {
    int position = SchemaMessage.framedLength(stream);
    Map<Long, ArrayView> dictionaries = new HashMap<>();
    try {
      while (true) {
        int headerBytes = stream.getInt(position + Integer.BYTES);
        position += SchemaMessage.FRAME_BYTES;
        Message message = Message.getRootAsMessage(stream.slice(position, headerBytes));
        position += headerBytes;
        ByteBuffer body = stream.slice(position, Math.toIntExact(message.bodyLength()));
        position += body.limit();
        if (message.headerType() == MessageHeader.RecordBatch) {
          return new BatchDecoder(
                  (RecordBatch) message.header(new RecordBatch()), body, dictionaries)
              .batch(fields);
        }
        checkArgument(message.headerType() == MessageHeader.DictionaryBatch);
        DictionaryBatch dictionary = (DictionaryBatch) message.header(new DictionaryBatch());
        checkArgument(!dictionary.isDelta() && !dictionaries.containsKey(dictionary.id()));
        Field field = requireNonNull(encodedWith(dictionary.id(), fields));
        dictionaries.put(
            dictionary.id(), new BatchDecoder(dictionary.data(), body, dictionaries).values(field));
      }
    } catch (RuntimeException e) {
      // Flatbuffers verifies nothing, so a bad offset surfaces as any unchecked exception.
      throw e instanceof RrdException known
          ? known
          : RrdException.damaged("an Arrow batch is malformed", e);
    }
  }

  private static @Nullable Field encodedWith(long id, List<Field> fields) {
    for (Field field : fields) {
      Field found =
          field.getDictionary() != null && field.getDictionary().getId() == id
              ? field
              : encodedWith(id, field.getChildren());
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private IpcBatch batch(List<Field> fields) {
    int rows = Math.toIntExact(header.length());
    checkArgument(rows >= 0);
    List<ArrayView> columns = arrays(fields);
    for (ArrayView column : columns) {
      checkArgument(column.length() == rows);
    }
    return new IpcBatch(rows, fields, columns);
  }

  private List<ArrayView> arrays(List<Field> fields) {
    if (fields.isEmpty()) {
      return List.of();
    }
    List<ArrayView> arrays = new ArrayList<>(fields.size());
    for (Field field : fields) {
      arrays.add(field.getDictionary() == null ? values(field) : indexes(field));
    }
    return arrays;
  }

  private ArrayView indexes(Field field) {
    DictionaryEncoding encoding = field.getDictionary();
    ArrayView indexes = values(Field.nullable(field.getName(), encoding.getIndexType()));
    return indexes.into(requireNonNull(dictionaries.get(encoding.getId())));
  }

  private ArrayView values(Field field) {
    nodes.get(node, Objects.checkIndex(nextNode++, nodes.length()));
    int length = Math.toIntExact(node.length());
    checkArgument(length >= 0);
    ArrowType type = field.getType();
    ByteBuffer validity =
        switch (type.getTypeID()) {
          case Null, Union, RunEndEncoded -> null;
          default -> validity(length, node.nullCount() != 0);
        };
    long offsets = length == 0 ? 0 : length + 1L;
    List<ByteBuffer> buffers =
        switch (type.getTypeID()) {
          case Null, Struct, FixedSizeList, RunEndEncoded -> List.of();
          case Bool -> List.of(buffer((length + 7L) / 8));
          case List, Map -> List.of(buffer(4 * offsets));
          case LargeList -> List.of(buffer(8 * offsets));
          case ListView -> List.of(buffer(4L * length), buffer(4L * length));
          case LargeListView -> List.of(buffer(8L * length), buffer(8L * length));
          case Utf8, Binary -> List.of(buffer(4 * offsets), buffer(0));
          case LargeUtf8, LargeBinary -> List.of(buffer(8 * offsets), buffer(0));
          case Utf8View, BinaryView -> views(length);
          case Union ->
              ((ArrowType.Union) type).getMode() == UnionMode.Dense
                  ? List.of(buffer(length), buffer(4L * length))
                  : List.of(buffer(length));
          default -> List.of(buffer((long) Fields.byteWidth(type) * length));
        };
    return new ArrayView(field, length, validity, buffers, arrays(field.getChildren()), null);
  }

  private @Nullable ByteBuffer validity(int length, boolean hasNulls) {
    if (hasNulls) {
      return buffer((length + 7L) / 8);
    }
    nextSpan++;
    return null;
  }

  private List<ByteBuffer> views(int length) {
    List<ByteBuffer> buffers = new ArrayList<>(List.of(buffer((long) VIEW_BYTES * length)));
    long count =
        header.variadicBufferCounts(
            Objects.checkIndex(nextViewArray++, header.variadicBufferCountsLength()));
    for (long i = 0; i < count; i++) {
      buffers.add(buffer(0));
    }
    return buffers;
  }

  private ByteBuffer buffer(long minimumBytes) {
    spans.get(span, Objects.checkIndex(nextSpan++, spans.length()));
    long length = span.length();
    unclaimedBytes -= length;
    checkArgument(length >= minimumBytes && unclaimedBytes >= 0);
    return body.slice(Math.toIntExact(span.offset()), Math.toIntExact(length)).order(LITTLE_ENDIAN);
  }
}
