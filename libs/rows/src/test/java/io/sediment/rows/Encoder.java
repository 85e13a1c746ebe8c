package io.sediment.rows;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import io.sediment.rrd.Fields;
import io.sediment.rrd.Ipc;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBodyCompression;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes Java values as an IPC stream, with none of the code under test. It takes the liberties
 * that the format allows: offsets that start late, values under nulls, and dictionaries that grow.
 */
final class Encoder {
  private static final byte PLAIN = NoCompressionCodec.COMPRESSION_TYPE;

  private final Random random;
  private final WriteChannel out;
  private final byte codec;
  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<byte[]> buffers = new ArrayList<>();
  private final List<Long> viewBuffers = new ArrayList<>();

  private Encoder(Random random, WriteChannel out, byte codec) {
    this.random = random;
    this.out = out;
    this.codec = codec;
  }

  static Rows rows(Schema schema, List<Object> rows, BufferAllocator allocator) {
    byte[] stream = stream(schema, List.of(rows), new Random(1));
    return ArrowStreams.read(new ByteArrayInputStream(stream), allocator);
  }

  static byte[] stream(Schema schema, List<List<Object>> batches, Random random) {
    var bytes = new ByteArrayOutputStream();
    var out = new WriteChannel(Channels.newChannel(bytes));
    byte[] codecs = {PLAIN, PLAIN, PLAIN, PLAIN, CompressionType.ZSTD, CompressionType.LZ4_FRAME};
    try {
      MessageSerializer.serialize(out, schema);
      for (List<Object> rows : batches) {
        var encoder = new Encoder(random, out, codecs[random.nextInt(codecs.length)]);
        encoder.members(schema.getFields(), rows);
        try (ArrowRecordBatch batch = encoder.finish(rows.size())) {
          MessageSerializer.serialize(out, batch);
        }
      }
      ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private ArrowRecordBatch finish(int rows) throws IOException {
    List<ArrowBuf> copies = new ArrayList<>();
    for (byte[] buffer : buffers) {
      byte[] stored = compressed(buffer);
      ArrowBuf copy = Ipc.ALLOCATOR.buffer(stored.length + 1L);
      copy.writeBytes(stored);
      copies.add(copy);
    }
    var batch =
        new ArrowRecordBatch(
            rows, nodes, copies, new ArrowBodyCompression(codec, (byte) 0), viewBuffers, true);
    copies.forEach(ArrowBuf::close);
    return batch;
  }

  private byte[] compressed(byte[] buffer) throws IOException {
    if (codec == PLAIN || buffer.length == 0) {
      return buffer;
    }
    if (random.nextBoolean()) {
      return Bytes.concat(integers(8, List.of(-1)), buffer);
    }
    var bytes = new ByteArrayOutputStream();
    bytes.write(integers(8, List.of(buffer.length)));
    if (codec == CompressionType.ZSTD) {
      bytes.write(Zstd.compress(buffer));
    } else {
      try (var lz4 = new LZ4FrameOutputStream(bytes, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
        lz4.write(buffer);
      }
    }
    return bytes.toByteArray();
  }

  private void members(List<Field> fields, List<?> structs) throws IOException {
    for (Field field : fields) {
      array(
          field,
          structs.stream()
              .map(struct -> struct == null ? null : ((Map<?, ?>) struct).get(field.getName()))
              .toList());
    }
  }

  private void array(Field field, List<?> values) throws IOException {
    if (field.getDictionary() != null) {
      dictionary(field, values);
      return;
    }
    ArrowType type = field.getType();
    nodes.add(new ArrowFieldNode(values.size(), Collections.frequency(values, null)));
    switch (type.getTypeID()) {
      case Null -> {}
      case Union -> union(field, values);
      case RunEndEncoded -> runs(field, values);
      default -> {
        buffers.add(bits(values, Objects::nonNull));
        List<?> filled =
            values.stream()
                .map(value -> value == null && random.nextBoolean() ? filler(field) : value)
                .toList();
        contents(field, filled);
      }
    }
  }

  private void contents(Field field, List<?> values) throws IOException {
    ArrowType type = field.getType();
    switch (type.getTypeID()) {
      case Bool -> buffers.add(bits(values, Boolean.TRUE::equals));
      case Utf8, Binary -> strings(4, values);
      case LargeUtf8, LargeBinary -> strings(8, values);
      case Utf8View, BinaryView -> views(values);
      case List, Map, LargeList, ListView -> lists(field, values);
      case Struct -> members(field.getChildren(), values);
      case FixedSizeList -> {
        List<Object> none =
            Collections.nCopies(((ArrowType.FixedSizeList) type).getListSize(), null);
        List<Object> items = new ArrayList<>();
        values.forEach(list -> items.addAll(list == null ? none : (List<?>) list));
        array(field.getChildren().get(0), items);
      }
      default -> buffers.add(integers(Fields.byteWidth(type), values));
    }
  }

  private void strings(int width, List<?> values) {
    var data = new ByteArrayOutputStream();
    data.writeBytes(new byte[random.nextInt(3)]);
    List<Integer> offsets = new ArrayList<>(List.of(data.size()));
    for (Object value : values) {
      data.writeBytes(bytes(value));
      offsets.add(data.size());
    }
    buffers.add(values.isEmpty() ? new byte[0] : integers(width, offsets));
    buffers.add(data.toByteArray());
  }

  private void views(List<?> values) {
    ByteBuffer views = ByteBuffer.allocate(16 * values.size()).order(LITTLE_ENDIAN);
    var data = List.of(new ByteArrayOutputStream(), new ByteArrayOutputStream());
    for (Object value : values) {
      byte[] bytes = bytes(value);
      views.putInt(bytes.length);
      if (bytes.length <= 12) {
        views.put(Arrays.copyOf(bytes, 12));
      } else {
        int buffer = random.nextInt(2);
        views.put(bytes, 0, 4).putInt(buffer).putInt(data.get(buffer).size());
        data.get(buffer).writeBytes(bytes);
      }
    }
    buffers.add(views.array());
    data.forEach(buffer -> buffers.add(buffer.toByteArray()));
    viewBuffers.add(2L);
  }

  private void lists(Field field, List<?> values) throws IOException {
    Field item = field.getChildren().get(0);
    List<Object> items = new ArrayList<>(Collections.nCopies(random.nextInt(2), filler(item)));
    List<Integer> offsets = new ArrayList<>(List.of(items.size()));
    List<Integer> sizes = new ArrayList<>();
    for (Object value : values) {
      List<?> list = value == null ? List.of() : (List<?>) value;
      items.addAll(list);
      offsets.add(items.size());
      sizes.add(list.size());
    }
    items.addAll(Collections.nCopies(random.nextInt(2), filler(item)));
    buffers.add(integers(field.getType() instanceof ArrowType.LargeList ? 8 : 4, offsets));
    if (field.getType() instanceof ArrowType.ListView) {
      buffers.add(integers(4, sizes));
    }
    array(item, items);
  }

  private void union(Field field, List<?> values) throws IOException {
    var type = (ArrowType.Union) field.getType();
    List<List<Object>> members = List.of(new ArrayList<>(), new ArrayList<>());
    List<Integer> ids = new ArrayList<>();
    List<Integer> offsets = new ArrayList<>();
    for (Object value : values) {
      var member = value == null ? new Model.Member(0, null) : (Model.Member) value;
      ids.add(type.getTypeIds()[member.position()]);
      offsets.add(members.get(member.position()).size());
      members.get(member.position()).add(member.value());
      if (type.getMode() == UnionMode.Sparse) {
        members.get(1 - member.position()).add(null);
      }
    }
    buffers.add(integers(1, ids));
    if (type.getMode() == UnionMode.Dense) {
      buffers.add(integers(4, offsets));
    }
    array(field.getChildren().get(0), members.get(0));
    array(field.getChildren().get(1), members.get(1));
  }

  private void runs(Field field, List<?> values) throws IOException {
    List<Integer> ends =
        IntStream.rangeClosed(1, values.size())
            .filter(i -> i == values.size() || !Objects.equals(values.get(i), values.get(i - 1)))
            .boxed()
            .toList();
    array(field.getChildren().get(0), ends);
    array(field.getChildren().get(1), ends.stream().map(end -> values.get(end - 1)).toList());
  }

  private void dictionary(Field field, List<?> values) throws IOException {
    List<?> distinct =
        values.stream().filter(value -> value != null || random.nextBoolean()).distinct().toList();
    int split = random.nextInt(distinct.size() + 1);
    dictionaryBatch(field, distinct.subList(0, split), false);
    dictionaryBatch(field, distinct.subList(split, distinct.size()), true);
    List<Integer> indexes =
        values.stream().map(distinct::indexOf).map(i -> i < 0 ? null : i).toList();
    array(Model.field("", field.getDictionary().getIndexType()), indexes);
  }

  private void dictionaryBatch(Field field, List<?> values, boolean isDelta) throws IOException {
    var encoder = new Encoder(random, out, codec);
    encoder.array(new Field("", FieldType.nullable(field.getType()), field.getChildren()), values);
    long id = field.getDictionary().getId();
    try (var batch = new ArrowDictionaryBatch(id, encoder.finish(values.size()), isDelta)) {
      MessageSerializer.serialize(out, batch);
    }
  }

  private @Nullable Object filler(Field field) {
    return new Model(random).present(field);
  }

  private static byte[] bits(List<?> values, Predicate<Object> isSet) {
    BitSet bits = new BitSet();
    IntStream.range(0, values.size()).forEach(i -> bits.set(i, isSet.test(values.get(i))));
    return Arrays.copyOf(bits.toByteArray(), (values.size() + 7) / 8);
  }

  private static byte[] integers(int width, List<?> values) {
    ByteBuffer buffer = ByteBuffer.allocate(width * values.size());
    for (Object value : values) {
      long bits = value instanceof Number number ? bits(number, width) : 0;
      for (int i = 0; i < width; i++) {
        buffer.put(value instanceof byte[] bytes ? bytes[i] : (byte) (bits >> Math.min(63, 8 * i)));
      }
    }
    return buffer.array();
  }

  private static long bits(Number number, int width) {
    if (number instanceof Double real) {
      return width == 4 ? Float.floatToIntBits(real.floatValue()) : Double.doubleToLongBits(real);
    }
    return (number instanceof BigDecimal decimal ? decimal.unscaledValue() : number).longValue();
  }

  private static byte[] bytes(@Nullable Object value) {
    if (value instanceof String text) {
      return text.getBytes(UTF_8);
    }
    return value == null ? new byte[0] : (byte[]) value;
  }
}
