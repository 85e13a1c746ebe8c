package io.sediment.tables;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BufferLayout;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.lance.FragmentMetadata;

/** Lance sizes batches in rows, and reads far ahead. This keeps both to a few megabytes. */
final class BatchSizes {
  private static final long BATCH_BYTES = 4L << 20;
  private static final int MAX_ROWS = 1 << 16;
  private static final long RUN_BYTES = 256L << 20;

  /** How many times its stored size a compressed column is taken to be. */
  private static final int EXPANSION = 16;

  /** Neighbouring fragments that one scan reads. */
  record Run(List<Integer> fragments, int batchRows) {}

  /** Of a row's columns of fixed width. */
  private long fixedBytes = 1;

  /** A multiple of a row's stored size, which stands in for its other columns. */
  private int storedFactor;

  BatchSizes(Schema columns) {
    columns.getFields().forEach(column -> measure(column, 1));
  }

  int rowsPerBatch(FragmentMetadata fragment) {
    return (int) Longs.constrainToRange(BATCH_BYTES / rowBytes(fragment), 1, MAX_ROWS);
  }

  List<Run> runs(List<FragmentMetadata> fragments) {
    var runs = new ArrayList<Run>();
    var ids = new ArrayList<Integer>();
    long bytes = 0;
    int most = MAX_ROWS;
    int least = 1;
    for (FragmentMetadata fragment : fragments) {
      int fits = rowsPerBatch(fragment);
      // A batch never spans fragments, so one that is small as a whole suits any run.
      boolean whole = fragment.getPhysicalRows() <= fits;
      int upper = whole ? MAX_ROWS : fits;
      int lower = (int) Math.min(fits, fragment.getPhysicalRows()) / 4;
      if (!ids.isEmpty() && (bytes >= RUN_BYTES || upper < least || lower > most)) {
        runs.add(new Run(ids, most));
        ids = new ArrayList<>();
        bytes = 0;
        most = MAX_ROWS;
        least = 1;
      }
      ids.add(fragment.getId());
      bytes += rowBytes(fragment) * fragment.getPhysicalRows();
      most = Math.min(most, upper);
      least = Math.max(least, lower);
    }
    if (!ids.isEmpty()) {
      runs.add(new Run(ids, most));
    }
    return runs;
  }

  private long rowBytes(FragmentMetadata fragment) {
    long stored = Layout.sizeBytes(fragment) / Math.max(1, fragment.getPhysicalRows());
    return Math.max(fixedBytes, storedFactor * stored);
  }

  private void measure(Field field, long count) {
    ArrowType type = field.getType();
    long each = type instanceof ArrowType.FixedSizeList list ? count * list.getListSize() : count;
    field.getChildren().forEach(child -> measure(child, each));
    switch (type.getTypeID()) {
      case Struct, FixedSizeList, Null -> {}
      case Utf8, LargeUtf8, Binary, LargeBinary, List, LargeList, Map -> {
        fixedBytes += 16 * count;
        storedFactor = Math.max(storedFactor, 1);
      }
      default -> {
        List<BufferLayout> buffers = TypeLayout.getTypeLayout(type).getBufferLayouts();
        fixedBytes += count * buffers.get(buffers.size() - 1).getTypeBitWidth() / Byte.SIZE;
      }
    }
    if (storedFactor > 0 && field.getMetadata().containsKey(TableSchema.COMPRESSION)) {
      storedFactor = EXPANSION;
    }
  }
}
