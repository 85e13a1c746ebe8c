package io.sediment.formats.values;

import io.sediment.rows.Rows;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Rows under another schema of the same shape, column by position. Whatever keeps its layout is not
 * copied; the rest goes through its text form, so it arrives exactly or is refused.
 */
public final class Recast implements Rows {
  private static final ArrowType INT64 = new ArrowType.Int(Long.SIZE, true);

  private final Rows source;
  private final VectorSchemaRoot batch;

  private Recast(Rows source, VectorSchemaRoot batch) {
    this.source = source;
    this.batch = batch;
  }

  public static Rows to(Rows rows, Schema target, BufferAllocator allocator) {
    return rows.schema().equals(target)
        ? rows
        : new Recast(rows, VectorSchemaRoot.create(target, allocator));
  }

  @Override
  public Schema schema() {
    return batch.getSchema();
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    batch.clear();
    VectorSchemaRoot from = source.next();
    if (from == null) {
      return null;
    }
    for (int i = 0; i < from.getFieldVectors().size(); i++) {
      try {
        recast(from.getVector(i), batch.getVector(i));
      } catch (BadValue unfit) {
        throw unfit.at("A value", batch.getVector(i).getName());
      }
    }
    batch.setRowCount(from.getRowCount());
    return batch;
  }

  @Override
  public void close() {
    batch.close();
    source.close();
  }

  private static void recast(FieldVector from, FieldVector to) {
    if (sameLayout(from.getField().getType(), to.getField().getType())) {
      share(from, to, from.getFieldBuffers());
    } else if (from instanceof FixedSizeListVector fixed && to instanceof ListVector) {
      try (ArrowBuf offsets = offsets(fixed, to.getAllocator())) {
        share(from, to, List.of(from.getValidityBuffer(), offsets));
      }
    } else {
      IntConsumer converter = converter(from, to);
      for (int row = 0; row < from.getValueCount(); row++) {
        if (!from.isNull(row)) {
          converter.accept(row);
        }
      }
      to.setValueCount(from.getValueCount());
    }
  }

  private static boolean sameLayout(ArrowType from, ArrowType to) {
    if (from instanceof ArrowType.Timestamp a && to instanceof ArrowType.Timestamp b) {
      return a.getUnit() == b.getUnit();
    }
    return from.equals(to)
        || (from instanceof ArrowType.Duration && to.equals(INT64))
        || (to instanceof ArrowType.Duration && from.equals(INT64));
  }

  private static void share(FieldVector from, FieldVector to, List<ArrowBuf> buffers) {
    to.loadFieldBuffers(new ArrowFieldNode(from.getValueCount(), from.getNullCount()), buffers);
    List<FieldVector> children = from.getChildrenFromFields();
    List<FieldVector> targets = to.getChildrenFromFields();
    for (int i = 0; i < children.size(); i++) {
      recast(children.get(i), targets.get(i));
    }
  }

  private static ArrowBuf offsets(FixedSizeListVector list, BufferAllocator allocator) {
    ArrowBuf offsets = allocator.buffer((list.getValueCount() + 1L) * Integer.BYTES);
    for (int row = 0; row <= list.getValueCount(); row++) {
      offsets.writeInt(row * list.getListSize());
    }
    return offsets;
  }

  /** Embeddings are long, so float16 takes a short cut. */
  private static IntConsumer converter(FieldVector from, FieldVector to) {
    if (from instanceof Float2Vector half && to instanceof Float4Vector single) {
      return row -> single.setSafe(row, half.getValueAsFloat(row));
    }
    if (from instanceof Float4Vector single && to instanceof Float2Vector half) {
      return row -> {
        half.setSafeWithPossibleTruncate(row, single.get(row));
        if (Float.compare(half.getValueAsFloat(row), single.get(row)) != 0) {
          throw new BadValue("float16", Float.toString(single.get(row)));
        }
      };
    }
    IntFunction<String> text = ValueWriter.text(from);
    ValueReader reader = ValueReader.of(to);
    return row -> reader.read(row, text.apply(row));
  }
}
