package io.sediment.rows;

import static com.google.common.base.Preconditions.checkArgument;

import com.github.luben.zstd.Zstd;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * Finds the arrays in the body of an IPC message, and checks that reading any of their values stays
 * within their buffers. It throws some unchecked exception if not.
 */
final class BodyDecoder {
  private final RecordBatch header;
  private final ArrowBuf body;
  private final Dictionaries dictionaries;
  private final Scope scope;
  private int nextNode;
  private int nextBuffer;
  private int nextViewArray;

  /** Buffers may not share bytes, or a small body could stand for any amount of work. */
  private long unclaimedBytes;

  private long inflatedBytes;

  BodyDecoder(RecordBatch header, ArrowBuf body, Dictionaries dictionaries, Scope scope) {
    this.header = header;
    this.body = body;
    this.dictionaries = dictionaries;
    this.scope = scope;
    this.unclaimedBytes = body.capacity();
  }

  Array batch(Shape shape) {
    Array batch = new Array(shape, length(header.length()), null, List.of(), children(shape));
    checkArgument(nextNode == header.nodesLength() && nextBuffer == header.buffersLength());
    return checked(batch);
  }

  Array array(Shape shape) {
    FieldNode node = header.nodes(Objects.checkIndex(nextNode++, header.nodesLength()));
    int length = length(node.length());
    ArrowBuf validity = shape.layout().hasValidity() ? validity(length, node.nullCount()) : null;
    long values = (long) length * shape.width();
    long offsets = length == 0 ? 0 : values + shape.width();
    List<ArrowBuf> buffers =
        switch (shape.layout()) {
          case NULL, STRUCT, FIXED_LIST, RUNS -> List.of();
          case BITS -> List.of(buffer(Bitmaps.bytes(length)));
          case FIXED_BYTES, DICTIONARY -> List.of(buffer(values));
          case BYTES -> List.of(buffer(offsets), buffer(0));
          case BYTE_VIEWS -> views(values);
          case LIST -> List.of(buffer(offsets));
          case LIST_VIEW -> List.of(buffer(values), buffer(values));
          case DENSE_UNION -> List.of(buffer(length), buffer(values));
          case SPARSE_UNION -> List.of(buffer(length));
        };
    return checked(new Array(shape, length, validity, buffers, children(shape)));
  }

  private List<Array> children(Shape shape) {
    if (shape.layout() == Layout.DICTIONARY) {
      return List.of(dictionaries.get(shape.field().getDictionary().getId()));
    }
    List<Array> children = new ArrayList<>();
    shape.children().forEach(child -> children.add(array(child)));
    return children;
  }

  private @Nullable ArrowBuf validity(int length, long nulls) {
    ArrowBuf validity = buffer(nulls == 0 ? 0 : Bitmaps.bytes(length));
    return nulls == 0 ? null : validity;
  }

  private List<ArrowBuf> views(long viewBytes) {
    List<ArrowBuf> buffers = new ArrayList<>(List.of(buffer(viewBytes)));
    int array = Objects.checkIndex(nextViewArray++, header.variadicBufferCountsLength());
    for (long i = header.variadicBufferCounts(array); i > 0; i--) {
      buffers.add(buffer(0));
    }
    return buffers;
  }

  private ArrowBuf buffer(long minimumBytes) {
    var span = header.buffers(Objects.checkIndex(nextBuffer++, header.buffersLength()));
    Objects.checkFromIndexSize(span.offset(), span.length(), body.capacity());
    unclaimedBytes -= span.length();
    checkArgument(unclaimedBytes >= 0);
    ArrowBuf buffer = body.slice(span.offset(), span.length());
    if (span.length() > 0 && header.compression() != null) {
      buffer = inflate(buffer);
    }
    checkArgument(buffer.capacity() >= minimumBytes);
    checkArgument(buffer.capacity() == 0 || buffer.memoryAddress() % Long.BYTES == 0);
    return buffer;
  }

  private ArrowBuf inflate(ArrowBuf stored) {
    long size = stored.getLong(0);
    ArrowBuf rest = stored.slice(Long.BYTES, stored.capacity() - Long.BYTES);
    if (size == -1) { // The writer found it not worth compressing.
      return rest;
    }
    checkArgument(size >= 0);
    if (size > Scope.MAX_BYTES - inflatedBytes) {
      throw new Scope.TooLarge();
    }
    inflatedBytes += size;
    ArrowBuf inflated = scope.allocate(size).slice(0, size);
    if (size > 0) {
      decompress(rest.nioBuffer(0, (int) rest.capacity()), inflated.nioBuffer(0, (int) size));
    }
    return inflated;
  }

  private void decompress(ByteBuffer from, ByteBuffer to) {
    switch (header.compression().codec()) {
      case CompressionType.ZSTD -> Zstd.decompress(to, from);
      case CompressionType.LZ4_FRAME -> Lz4.frame(from, to);
      default -> throw IpcReader.malformed("a batch has an unknown compression");
    }
    checkArgument(!to.hasRemaining());
  }

  private static int length(long stated) {
    return (int) Objects.checkIndex(stated, Integer.MAX_VALUE);
  }

  private static Array checked(Array array) {
    int length = array.length();
    switch (array.shape().layout()) {
      case NULL, BITS, FIXED_BYTES -> {}
      case BYTES -> checkOffsets(array, array.data().capacity());
      case LIST -> checkOffsets(array, array.child().length());
      case FIXED_LIST -> checkArgument(array.child().length() == array.offset(length));
      case STRUCT -> array.children().forEach(child -> checkArgument(child.length() == length));
      case RUNS -> checkRuns(array);
      case BYTE_VIEWS, LIST_VIEW, DICTIONARY, DENSE_UNION, SPARSE_UNION -> {
        for (int i = 0; i < length; i++) {
          if (!array.isNull(i)) {
            checkReference(array, i);
          }
        }
      }
    }
    return array;
  }

  private static void checkOffsets(Array array, long limit) {
    long last = 0;
    for (int i = 0; array.length() > 0 && i <= array.length(); i++) {
      long offset = array.offset(i);
      checkArgument(offset >= last);
      last = offset;
    }
    checkArgument(last <= limit);
  }

  private static void checkRuns(Array array) {
    Array ends = array.child();
    checkArgument(!ends.hasNulls() && ends.length() <= array.children().get(1).length());
    long last = 0;
    for (int i = 0; i < ends.length(); i++) {
      checkArgument(ends.integer(i) > last);
      last = ends.integer(i);
    }
    checkArgument(last >= array.length());
  }

  private static void checkReference(Array array, int i) {
    switch (array.shape().layout()) {
      case BYTE_VIEWS ->
          Objects.checkFromIndexSize(
              array.viewedOffset(i), array.size(i), array.viewed(i).capacity());
      case LIST_VIEW ->
          Objects.checkFromIndexSize(array.offset(i), array.size(i), array.child().length());
      case DICTIONARY -> Objects.checkIndex(array.integer(i), array.child().length());
      default ->
          Objects.checkIndex(
              array.positionInMember(i), array.children().get(array.member(i)).length());
    }
  }
}
