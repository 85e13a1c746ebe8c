package io.sediment.rrd;

import io.sediment.schemas.pack.Cell;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Coverage;
import io.sediment.schemas.pack.Property;
import io.sediment.schemas.pack.Summary;
import io.sediment.schemas.pack.TimeRange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.arrow.vector.types.pojo.Field;

/** Finds a recording's time ranges and the newest value of each of its properties. */
final class Summarizer {
  private final Map<String, Value> properties = new TreeMap<>();
  private long propertyBytes;

  private record Value(String column, Tuid rowId, Cell cell) {}

  /** Ignores a chunk that holds no properties. A damaged one changes nothing. */
  void addProperties(Chunk chunk) {
    if (!chunk.schema().isStatic() || !chunk.schema().entity().isProperty()) {
      return;
    }
    List<Value> newer = new ArrayList<>();
    long bytes = propertyBytes;
    for (ChunkSchema.Placed component : chunk.schema().components()) {
      String column = component.column().name();
      Value old = properties.get(column);
      int row = newestRow(chunk, chunk.array(component));
      if (row >= 0 && (old == null || chunk.rowId(row).compareTo(old.rowId) > 0)) {
        checkMemberNames(column, component.column().field());
        Cell cell = chunk.cell(component, row);
        bytes += cell.getSerializedSize() - (old == null ? 0 : old.cell.getSerializedSize());
        if (bytes > CellReader.MAX_BYTES) {
          throw CellReader.tooLarge();
        }
        newer.add(new Value(column, chunk.rowId(row), cell));
      }
    }
    newer.forEach(value -> properties.put(value.column, value));
    propertyBytes = bytes;
  }

  Summary summarize(RecordingSchema schema, ChunkIndex index) {
    Summary.Builder summary = Summary.newBuilder();
    // By component, as on Rerun's server: a row in which nothing was logged does not count.
    Map<String, TimeRange.Builder> ranges = new TreeMap<>();
    for (Coverage coverage : index.getCoveragesList()) {
      if (coverage.hasTimeline() && coverage.hasComponent()) {
        extend(ranges.computeIfAbsent(coverage.getTimeline(), Summarizer::emptyRange), coverage);
      }
    }
    ranges.values().forEach(summary::addRanges);
    for (Value value : properties.values()) {
      if (schema.column(value.column) != null) {
        summary.addProperties(Property.newBuilder().setColumn(value.column).setCell(value.cell));
      }
    }
    return summary.build();
  }

  /** A cell knows the members of a struct or a union only by name. */
  private static void checkMemberNames(String column, Field field) {
    Set<String> names = new HashSet<>();
    for (Field child : field.getChildren()) {
      if (!names.add(child.getName())) {
        throw new RrdException(
            "has a property '%s' with two fields named '%s'. Rename one of them."
                .formatted(column, child.getName()));
      }
      checkMemberNames(column, child);
    }
  }

  private static int newestRow(Chunk chunk, ArrayView values) {
    int newest = -1;
    for (int row = 0; row < values.length(); row++) {
      if (!values.isMasked(row)
          && (newest < 0 || chunk.rowId(row).compareTo(chunk.rowId(newest)) > 0)) {
        newest = row;
      }
    }
    return newest;
  }

  private static TimeRange.Builder emptyRange(String timeline) {
    return TimeRange.newBuilder()
        .setTimeline(timeline)
        .setStart(Long.MAX_VALUE)
        .setEnd(Long.MIN_VALUE);
  }

  private static void extend(TimeRange.Builder range, Coverage coverage) {
    for (int i = 0; i < coverage.getChunksCount(); i++) {
      range.setStart(Math.min(range.getStart(), coverage.getStarts(i)));
      range.setEnd(Math.max(range.getEnd(), coverage.getEnds(i)));
    }
  }
}
