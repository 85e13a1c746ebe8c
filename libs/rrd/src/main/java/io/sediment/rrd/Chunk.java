package io.sediment.rrd;

import com.google.common.base.Strings;
import io.sediment.schemas.pack.Cell;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A decoded chunk. It keeps its whole payload on the heap. */
public final class Chunk {
  /** The lowest value of a timeline is reserved for rows that have no time. */
  public static final long NO_TIME = Long.MIN_VALUE;

  private static final int ID_DIGITS = 32;

  private final String idText;
  private final ChunkSchema schema;
  private final IpcBatch batch;

  private Chunk(String idText, ChunkSchema schema, IpcBatch batch) {
    this.idText = idText;
    this.schema = schema;
    this.batch = batch;
  }

  /**
   * Decodes the body of a chunk's message, from a buffer that has an array.
   *
   * @param uncompressedBytes what its index states, by which the caller has made room for it
   * @param allocator gives that room, as a buffer that has an array
   * @throws RrdException if it is malformed
   */
  public static Chunk read(
      ByteBuffer body, long uncompressedBytes, IntFunction<ByteBuffer> allocator) {
    Payload payload = ChunkEnvelope.parse(body).payload();
    if (payload.decodedBytes() > uncompressedBytes) {
      throw RrdException.damaged("a chunk is larger than its manifest states");
    }
    return decode(payload.decode(allocator));
  }

  static Chunk decode(ByteBuffer stream) {
    ChunkSchema.Identified identified = ChunkSchema.of(SchemaMessage.startOf(stream));
    Chunk chunk =
        new Chunk(
            identified.id(),
            identified.schema(),
            BatchDecoder.decode(stream, identified.schema().stored()));
    for (ChunkSchema.Placed index : chunk.schema.indexes()) {
      if (chunk.array(index).hasMask()) {
        throw RrdException.damaged(
            "timeline '" + index.column().name() + "' has rows without a time");
      }
    }
    return chunk;
  }

  public int rows() {
    return batch.rows();
  }

  /** A copy of the rows' times, or null if the chunk lacks the timeline. */
  public long @Nullable [] times(String timeline) {
    for (ChunkSchema.Placed index : schema.indexes()) {
      if (index.column().name().equals(timeline)) {
        long[] times = new long[rows()];
        array(index).buffer(0).asLongBuffer().get(times);
        for (int row = 0; row < times.length; row++) {
          if (times[row] == NO_TIME) {
            times[row]++;
          }
        }
        return times;
      }
    }
    return null;
  }

  /** The component's lists, in which a masked row logged nothing. Null if the chunk lacks it. */
  public @Nullable ArrayView component(String name) {
    ChunkSchema.Placed component = schema.componentsByName().get(name);
    if (component == null) {
      return null;
    }
    ArrayView array = array(component);
    return isList(component) ? array : array.inLists(component.column().field());
  }

  ChunkSchema schema() {
    return schema;
  }

  Tuid id() {
    try {
      // Early writers left out leading zeros.
      return Tuid.parse(Strings.padStart(idText, ID_DIGITS, '0'));
    } catch (IllegalArgumentException e) {
      throw RrdException.damaged("a chunk has a malformed id", e);
    }
  }

  ArrayView array(ChunkSchema.Placed column) {
    return batch.column(column.position());
  }

  public Tuid rowId(int row) {
    ArrayView ids = batch.column(schema.rowIds());
    if (ids.children().isEmpty()) {
      return Tuid.of(ids.bytes(row));
    }
    ArrayView nanos = ids.children().get(0);
    ArrayView counters = ids.children().get(1);
    return new Tuid(
        nanos.getLong(nanos.slot(row).row()), counters.getLong(counters.slot(row).row()));
  }

  /** Whether the component holds a value, rather than only nulls and empty lists. */
  boolean hasValues(ChunkSchema.Placed component) {
    ArrayView array = array(component);
    return (isList(component) ? array.children().get(0) : array).length() > 0;
  }

  /** Always a list. */
  Cell cell(ChunkSchema.Placed component, int row) {
    Cell cell = array(component).cell(row);
    return isList(component) ? cell : CellReader.listOf(cell);
  }

  private boolean isList(ChunkSchema.Placed component) {
    return Column.isList(schema.stored().get(component.position()));
  }
}
