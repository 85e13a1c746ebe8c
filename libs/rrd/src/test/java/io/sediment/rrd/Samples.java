package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sediment.schemas.pack.Cell;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Property;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The recordings in {@code fixtures/}, and ways to take them apart. */
final class Samples {
  static final List<String> SDKS =
      List.of(
          "sdk-0.23.4.rrd", "sdk-0.27.3.rrd", "sdk-0.29.2.rrd", "sdk-0.36.2.rrd", "sdk-0.47.0.rrd");

  private Samples() {}

  static byte[] bytes(String name) {
    try {
      return Files.readAllBytes(Path.of("../../fixtures/recordings", name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Recording> read(byte[] file) {
    return RrdFile.read(new ArraySource(file, false), false);
  }

  static List<Recording> salvage(byte[] file) {
    return RrdFile.read(new ArraySource(file, false), true);
  }

  static Recording recording(String name) {
    return read(bytes(name)).get(0);
  }

  static int footerOffset(byte[] file) {
    return (int)
        ByteBuffer.wrap(file).order(LITTLE_ENDIAN).getLong(file.length - Framing.TRAILER_BYTES);
  }

  static byte[] withoutFooter(byte[] file) {
    return Arrays.copyOf(file, footerOffset(file) - Framing.MESSAGE_HEADER_BYTES);
  }

  static ByteBuffer body(byte[] file, ChunkIndex chunks, int chunk) {
    return ByteBuffer.wrap(file)
        .slice((int) chunks.getOffsets(chunk), (int) chunks.getSizes(chunk));
  }

  /** The file's one recording without a footer, its chunks uncompressed and numbered from 0. */
  static byte[] renumbered(byte[] file) {
    ChunkIndex chunks = read(file).get(0).chunks();
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    int copied = 0;
    for (int chunk = 0; chunk < chunks.getOffsetsCount(); chunk++) {
      byte[] body = ChunkIds.replace(body(file, chunks, chunk), new Tuid(7, chunk));
      copy.write(file, copied, (int) chunks.getOffsets(chunk) - Long.BYTES - copied);
      copy.writeBytes(
          ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(body.length).array());
      copy.writeBytes(body);
      copied = (int) (chunks.getOffsets(chunk) + chunks.getSizes(chunk));
    }
    return copy.toByteArray();
  }

  static Field field(Recording recording, String name) {
    return new Schema(recording.schema().fields()).findField(name);
  }

  /** Each property as Arrow's own reader shows it, after a trip through a segment table. */
  static Map<String, String> properties(Recording recording) {
    Map<String, String> values = new TreeMap<>();
    for (Property property : recording.summary().getPropertiesList()) {
      Field column = Sorbet.propertyColumn(field(recording, property.getColumn()));
      values.putAll(columns(table(column, List.of(property.getCell()))));
    }
    values.replaceAll((name, rows) -> rows.substring(1, rows.length() - 1));
    return values;
  }

  static byte[] table(Field column, List<Cell> cells) {
    try (FieldVector vector = column.createVector(Ipc.ALLOCATOR)) {
      for (int row = 0; row < cells.size(); row++) {
        Cells.write(vector, row, cells.get(row));
      }
      return Ipc.write(new Schema(List.of(column)), List.of(vector), cells.size());
    }
  }

  /** The rows of each column, by Arrow's own reader. */
  static Map<String, String> columns(byte[] ipc) {
    try (ArrowStreamReader reader =
        new ArrowStreamReader(new ByteArrayInputStream(ipc), Ipc.ALLOCATOR)) {
      reader.loadNextBatch();
      Map<String, String> columns = new HashMap<>();
      for (FieldVector vector : reader.getVectorSchemaRoot().getFieldVectors()) {
        columns.put(vector.getName(), vector.toString());
      }
      return columns;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
