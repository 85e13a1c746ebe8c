package io.sediment.rrd;

import com.google.common.collect.Lists;
import io.sediment.schemas.pack.Cell;
import java.util.List;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Puts stored values into Arrow vectors. */
public final class Cells {
  private Cells() {}

  /**
   * Writes a cell to a vector of its own type or a wider one, as {@link Sorbet#propertyColumn}
   * gives it. Struct fields go by name, and those that the cell lacks are null. Rows must ascend,
   * and a skipped row is null.
   *
   * @throws IllegalArgumentException if the cell does not fit the vector's type
   */
  public static void write(FieldVector vector, int row, Cell cell) {
    if (vector instanceof DenseUnionVector union) {
      writeMember(union, row, cell);
    } else if (vector instanceof StructVector struct) {
      writeFields(struct, row, cell);
    } else if (cell.hasScalar()) {
      writeScalar(vector, row, cell.getScalar().toByteArray());
    } else if (cell.hasElements()) {
      writeElements(vector, row, cell.getElements().getCellsList());
    } else if (!(vector instanceof NullVector)) {
      vector.setNull(row);
    }
  }

  static void writeScalar(FieldVector vector, int row, byte[] bytes) {
    if (vector instanceof BitVector bits) {
      bits.setSafe(row, bytes[0]);
    } else if (vector instanceof BaseFixedWidthVector fixed
        && fixed.getTypeWidth() == bytes.length) {
      fixed.setIndexDefined(row);
      fixed.getDataBuffer().setBytes((long) row * bytes.length, bytes);
    } else if (vector instanceof VariableWidthFieldVector variable) {
      variable.setSafe(row, bytes);
    } else {
      throw misfit(vector);
    }
  }

  private static void writeElements(FieldVector vector, int row, List<Cell> elements) {
    int next;
    if (vector instanceof ListVector list) {
      next = list.startNewValue(row);
      list.endValue(row, elements.size());
    } else if (vector instanceof LargeListVector list) {
      next = Math.toIntExact(list.startNewValue(row));
      list.endValue(row, elements.size());
    } else if (vector instanceof FixedSizeListVector list
        && list.getListSize() == elements.size()) {
      next = list.startNewValue(row);
    } else {
      throw misfit(vector);
    }
    FieldVector items = vector.getChildrenFromFields().get(0);
    for (Cell element : elements) {
      write(items, next++, element);
    }
  }

  private static void writeFields(StructVector struct, int row, Cell cell) {
    if (cell.hasElements()) {
      struct.setIndexDefined(row);
    } else {
      struct.setNull(row);
    }
    for (FieldVector child : struct.getChildrenFromFields()) {
      int position = cell.getElements().getNamesList().indexOf(child.getName());
      write(
          child,
          row,
          position < 0 ? Cell.getDefaultInstance() : cell.getElements().getCells(position));
    }
  }

  /** A union has no nulls of its own, so a null goes to its first member. */
  private static void writeMember(DenseUnionVector union, int row, Cell cell) {
    List<FieldVector> members = union.getChildrenFromFields();
    int position =
        cell.hasElements()
            ? Lists.transform(members, FieldVector::getName).indexOf(cell.getElements().getNames(0))
            : 0;
    if (position < 0) {
      throw misfit(union);
    }
    FieldVector member = members.get(position);
    int offset = member.getValueCount();
    union.setTypeId(row, (byte) position);
    union.setOffset(row, offset);
    write(member, offset, cell.hasElements() ? cell.getElements().getCells(0) : cell);
    member.setValueCount(offset + 1);
  }

  private static IllegalArgumentException misfit(FieldVector vector) {
    return new IllegalArgumentException(
        "A cell does not fit '%s', of type %s."
            .formatted(vector.getName(), Sorbet.describe(vector.getField())));
  }
}
