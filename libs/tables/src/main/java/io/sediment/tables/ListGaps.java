package io.sediment.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;

/** Counts, for one list in a column, the gaps among its items: the nulls and the empty lists. */
final class ListGaps {
  private static final int MAX_SURPLUS = 4096;
  private static final int MAX_GAPS_AN_ITEM = 3;

  /** From the column down to the list, each field's place in its parent. */
  private final List<Integer> path;

  private final FieldVector[] vectors;
  private final int[] offsetBytes;

  /** The most by which gaps outnumber items, in any stretch that ends here. */
  private long surplus;

  private boolean overflows;

  /** Above 0 if the last page may be so sparse that Lance gives up blocks by itself. */
  private long sparseness;

  private boolean hasItems;
  private int outermostNullStruct = Integer.MAX_VALUE;
  private int deepestNull = -1;
  private int deepestEmpty = -1;

  private ListGaps(List<Integer> path) {
    this.path = path;
    this.vectors = new FieldVector[path.size()];
    this.offsetBytes = new int[path.size()];
  }

  /** One for each list in the fields, at any depth. */
  static List<ListGaps> in(List<Field> fields, List<Integer> parent) {
    var lists = new ArrayList<ListGaps>();
    for (int i = 0; i < fields.size(); i++) {
      List<Integer> path = Stream.concat(parent.stream(), Stream.of(i)).toList();
      if (offsetBytes(fields.get(i)) > 0) {
        lists.add(new ListGaps(path));
      }
      lists.addAll(in(fields.get(i).getChildren(), path));
    }
    return lists;
  }

  int column() {
    return path.get(0);
  }

  boolean overflowsABlock() {
    return overflows;
  }

  boolean isSparse() {
    return sparseness > 0;
  }

  /**
   * Without blocks, Lance's reader takes a gap for an item if a struct further out has nulls. Only
   * an empty list directly in that struct escapes.
   */
  boolean needsBlocks() {
    boolean direct = outermostNullStruct == path.size() - 2;
    return hasItems
        && (deepestNull > outermostNullStruct || (!direct && deepestEmpty > outermostNullStruct));
  }

  void count(VectorSchemaRoot batch, boolean mayStartAPage) {
    List<FieldVector> siblings = batch.getFieldVectors();
    for (int depth = 0; depth < vectors.length; depth++) {
      FieldVector vector = siblings.get(path.get(depth));
      vectors[depth] = vector;
      offsetBytes[depth] = offsetBytes(vector.getField());
      if (offsetBytes[depth] == 0 && vector.getNullCount() > 0) {
        outermostNullStruct = Math.min(outermostNullStruct, depth);
      }
      siblings = vector.getChildrenFromFields();
    }
    sparseness = mayStartAPage ? Math.max(0, sparseness) : sparseness;
    count(0, 0, batch.getRowCount());
  }

  private void count(int depth, int start, int end) {
    if (depth == vectors.length) {
      hasItems = true;
      surplus = Math.max(0, surplus - (end - start));
      sparseness -= (long) MAX_GAPS_AN_ITEM * (end - start);
      return;
    }
    FieldVector vector = vectors[depth];
    long width = offsetBytes[depth];
    for (int i = start; i < end; i++) {
      int first = width == 0 ? i : vector.getOffsetBuffer().getInt(i * width);
      int next = width == 0 ? i + 1 : vector.getOffsetBuffer().getInt((i + 1) * width);
      if (vector.isNull(i)) {
        deepestNull = Math.max(deepestNull, depth);
        countGap();
      } else if (first == next) {
        deepestEmpty = Math.max(deepestEmpty, depth);
        countGap();
      } else {
        count(depth + 1, first, next);
      }
    }
  }

  private void countGap() {
    sparseness++;
    overflows |= ++surplus > MAX_SURPLUS;
  }

  /** 0 if the field is no list of varying length. */
  private static int offsetBytes(Field field) {
    return switch (field.getType().getTypeID()) {
      case List, Map -> Integer.BYTES;
      case LargeList -> Long.BYTES;
      default -> 0;
    };
  }
}
