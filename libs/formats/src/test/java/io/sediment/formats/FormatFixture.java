package io.sediment.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rrd.Ipc;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/** Reads and writes in memory, and fails a test that leaks a buffer. */
abstract class FormatFixture {
  static final ArrowType TEXT = ArrowType.Utf8.INSTANCE;
  static final ArrowType INT64 = new ArrowType.Int(64, true);
  static final ArrowType FLOAT64 = new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
  static final ArrowType DATE = new ArrowType.Date(DateUnit.DAY);

  final BufferAllocator allocator = Ipc.ALLOCATOR.newChildAllocator("test", 0, 1L << 30);

  @AfterEach
  void closeAllocator() {
    allocator.close();
  }

  static Schema schema(Field... fields) {
    return new Schema(List.of(fields));
  }

  /** Closes the rows. */
  static byte[] write(Format format, Rows rows) {
    try (rows) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      format.write(rows, out);
      return out.toByteArray();
    }
  }

  Rows read(Format format, byte[] file, @Nullable Schema table) {
    return format.read(new ByteArrayInputStream(file), table, allocator);
  }

  Rows read(Format format, String file, @Nullable Schema table) {
    return read(format, file.getBytes(UTF_8), table);
  }

  /** The rows as JSON Lines, with apostrophes for quotes to keep the tests legible. */
  static String shown(Rows rows) {
    return new String(write(Format.JSONL, rows), UTF_8).replace('"', '\'').strip();
  }

  String refusal(Format format, byte[] file, @Nullable Schema table) {
    return assertThrows(DataException.class, () -> shown(read(format, file, table))).detail();
  }

  String refusal(Format format, String file, @Nullable Schema table) {
    return refusal(format, file.getBytes(UTF_8), table);
  }
}
