package io.sediment.rrd;

import com.google.common.base.Strings;
import io.sediment.schemas.pack.Cell;
import java.nio.ByteBuffer;

/** A decoded chunk. It refers to its payload, so it should not outlive the reading of that. */
record Chunk(String idText, ChunkSchema schema, IpcBatch batch) {
  private static final int ID_DIGITS = 32;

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

  Tuid rowId(int row) {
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
