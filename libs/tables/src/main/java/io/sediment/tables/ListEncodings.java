package io.sediment.tables;

import com.google.common.io.Closeables;
import com.google.common.io.FileBackedOutputStream;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Sizes;
import io.sediment.rows.Streams;
import io.sediment.schemas.log.ErrorCode;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Chooses for each column with lists an encoding that Lance can read back. Its usual one packs
 * 4,096 items in a block, which a long run of null or empty lists overflows. Its other one misreads
 * some lists within null structs. Either way, reading the file would fail or end the process.
 */
final class ListEncodings {
  /** Also less than any full page of Lance's. */
  private static final int MEMORY_BYTES = 4 << 20;

  private static final int MAX_BYTES_IN_A_BLOCK = 4096;
  private static final String ENCODING = "lance-encoding:structural-encoding";
  private static final Map<String, String> IN_BLOCKS = Map.of(ENCODING, "miniblock");

  /** A dictionary would be packed in blocks again. */
  private static final Map<String, String> WITHOUT_BLOCKS =
      Map.of(ENCODING, "fullzip", "lance-encoding:dict-size-ratio", "1e-30");

  private final Map<Integer, List<ListGaps>> listsByColumn;
  private final BitSet hasLargeValues = new BitSet();
  private long bytesSeen;

  private ListEncodings(Schema schema) {
    listsByColumn =
        ListGaps.in(schema.getFields(), List.of()).stream()
            .collect(Collectors.groupingBy(ListGaps::column));
  }

  /**
   * Gives the same rows, with the choices in their metadata. If they have lists, it must read them
   * all first. Closing the result leaves the given rows open.
   */
  static Rows choose(Rows rows, BufferAllocator allocator) {
    var encodings = new ListEncodings(rows.schema());
    if (encodings.listsByColumn.isEmpty()) {
      return Batches.borrow(rows);
    }
    var spool = new FileBackedOutputStream(MEMORY_BYTES);
    // A file that is open stays readable once it is deleted.
    try (Closeable deletion = spool::reset) {
      ArrowStreams.write(Batches.map(rows, rows.schema(), encodings::measure), spool);
      Schema chosen = encodings.mark(rows.schema());
      InputStream stored = spool.asByteSource().openStream();
      return Streams.onClose(
          Conform.to(ArrowStreams.read(stored, allocator), chosen, allocator),
          () -> Closeables.closeQuietly(stored));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private VectorSchemaRoot measure(VectorSchemaRoot batch) {
    listsByColumn.forEach(
        (column, lists) -> {
          lists.forEach(list -> list.count(batch, bytesSeen > MEMORY_BYTES));
          if (hasLargeValue(batch.getVector(column))) {
            hasLargeValues.set(column);
          }
        });
    bytesSeen += Sizes.bytes(batch);
    return batch;
  }

  private Schema mark(Schema schema) {
    var columns = new ArrayList<>(schema.getFields());
    listsByColumn.forEach(
        (column, lists) -> {
          Field field = columns.get(column);
          boolean overflows = lists.stream().anyMatch(ListGaps::overflowsABlock);
          if (lists.stream().noneMatch(ListGaps::needsBlocks)) {
            columns.set(column, overflows ? with(field, WITHOUT_BLOCKS) : field);
          } else if (overflows
              || hasLargeValues.get(column)
              || lists.stream().anyMatch(list -> list.needsBlocks() && list.isSparse())) {
            throw DataException.of(
                ErrorCode.UNSUPPORTED,
                "Column '%s' has both null structs and, inside others, null or empty lists. Lance"
                    + " cannot read that back if most lists are empty or a value is over 4 KiB."
                    + " In place of a null struct, give one whose fields are null.",
                field.getName());
          } else {
            columns.set(column, with(field, IN_BLOCKS));
          }
        });
    return new Schema(columns);
  }

  private static boolean hasLargeValue(FieldVector vector) {
    if (ColumnRules.isNested(vector.getField())) {
      return vector.getChildrenFromFields().stream().anyMatch(ListEncodings::hasLargeValue);
    }
    if (vector instanceof VariableWidthFieldVector values) {
      return IntStream.range(0, values.getValueCount())
          .anyMatch(i -> values.getValueLength(i) > MAX_BYTES_IN_A_BLOCK);
    }
    return vector.getValueCount() > 0 && vector.getBufferSizeFor(1) > MAX_BYTES_IN_A_BLOCK;
  }

  /** Lance looks for one setting on the column, and for another on each of its leaves. */
  private static Field with(Field field, Map<String, String> settings) {
    var metadata = new HashMap<>(field.getMetadata());
    metadata.putAll(settings);
    return new Field(
        field.getName(),
        new FieldType(field.isNullable(), field.getType(), null, metadata),
        field.getChildren().stream().map(child -> with(child, settings)).toList());
  }
}
