package io.sediment.rows;

import static io.sediment.rows.Model.column;
import static io.sediment.rows.Model.field;
import static io.sediment.rows.Model.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.sediment.rrd.Ipc;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.Compression;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArrowStreamsTest {
  private static final Schema TEXT = schema(field("a", new ArrowType.Utf8()));
  private static final List<Object> ROWS = column("a", "é", null, "b");
  private static final byte[] STREAM = Encoder.stream(TEXT, List.of(ROWS), new Random(1));

  private final BufferAllocator memory = new RootAllocator();

  @AfterEach
  void freesAllMemory() {
    memory.close();
  }

  @Test
  void refusesAStreamThatIsCutInsideAMessage() {
    int messageEnds = 0;
    for (int length = 0; length < STREAM.length; length++) {
      try {
        read(Arrays.copyOf(STREAM, length));
        messageEnds++;
      } catch (DataException e) {
        assertThat(e).hasMessageMatching(".*(is not Arrow|ends inside a message).*");
      }
    }
    assertThat(messageEnds).isEqualTo(2);
  }

  @Test
  void readsAFileOnlyIfItIsWhole() throws IOException {
    var file = new ByteArrayOutputStream();
    try (Rows rows = Encoder.rows(TEXT, ROWS, memory);
        var writer = new ArrowFileWriter(rows.next(), null, Channels.newChannel(file))) {
      writer.writeBatch();
    }
    byte[] bytes = file.toByteArray();
    assertThat(read(bytes)).isEqualTo(Model.expected(ROWS));
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> read(cut)).isInstanceOf(DataException.class);
    }
  }

  /** The file is from pyarrow's {@code write_feather}, and its text spans several blocks. */
  @Test
  void readsLinkedLz4BlocksAndSurvivesTheirDamage() throws IOException {
    byte[] file = Resources.toByteArray(Resources.getResource("linked-lz4.arrow"));
    Object[] cells =
        IntStream.range(0, 1000).mapToObj(i -> i % 97 + ":" + "ab".repeat(100 + i % 97)).toArray();
    assertThat(read(file)).isEqualTo(Model.expected(column("a", cells)));

    Random random = new Random(1);
    for (int attempt = 0; attempt < 300; attempt++) {
      byte[] damaged = file.clone();
      damaged[file.length / 2 + random.nextInt(file.length / 2)] = (byte) random.nextInt();
      try {
        assertThat(read(damaged)).hasSize(cells.length);
      } catch (DataException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.INVALID);
      }
    }
  }

  @Test
  void refusesASecondStreamRatherThanDropIt() {
    assertThatThrownBy(() -> read(Bytes.concat(STREAM, STREAM))).hasMessageContaining("more bytes");
  }

  @Test
  void refusesACharacterThatIsSplitBetweenTwoStrings() {
    List<Object> halves = column("a", new byte[] {(byte) 0xc3}, new byte[] {(byte) 0xa9});
    assertThatThrownBy(() -> Model.drain(Encoder.rows(TEXT, halves, memory)))
        .hasMessageContaining("Column 'a' has text that is not UTF-8");
  }

  @Test
  void refusesAStructWithARepeatedField() {
    Field x = field("x", Model.INT32);
    assertThatThrownBy(
            () -> Encoder.rows(schema(field("s", new ArrowType.Struct(), x, x)), List.of(), memory))
        .hasMessageContaining("Column 's' has two fields of the same name");
  }

  @Test
  void readsRerunsBatchesPlainOrCompressed() {
    ArrowBatch plain = Ipc.toBatch(STREAM);
    byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(STREAM);
    ArrowBatch compressed =
        plain.toBuilder()
            .setCompression(Compression.COMPRESSION_LZ4)
            .setIpc(ByteString.copyFrom(block))
            .build();
    assertThat(Model.drain(ArrowStreams.read(plain, memory))).isEqualTo(Model.expected(ROWS));
    assertThat(Model.drain(ArrowStreams.read(compressed, memory))).isEqualTo(Model.expected(ROWS));
    for (long size : new long[] {-1, STREAM.length - 1, STREAM.length + 1, 1L << 30}) {
      ArrowBatch wrong = compressed.toBuilder().setUncompressedBytes(size).build();
      assertThatThrownBy(() -> ArrowStreams.read(wrong, memory)).isInstanceOf(DataException.class);
    }
  }

  private List<Object> read(byte[] bytes) {
    return Model.drain(ArrowStreams.read(new ByteArrayInputStream(bytes), memory));
  }
}
