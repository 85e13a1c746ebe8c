package io.sediment.dataframes;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.sediment.rrd.Chunk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * What one read of a dataframe is to compute.
 *
 * @param from the least value of the index
 * @param to the greatest, included
 * @param positions those of the wanted columns, in the frame's schema
 * @param shown the wanted ones among the view's components
 * @param showsOtherIndexes such a column depends on the cells of every component, shown or not
 */
record Reading(
    View view,
    FrameQuery query,
    long from,
    long to,
    List<Integer> positions,
    BitSet shown,
    boolean showsOtherIndexes) {
  static Reading of(View view, FrameQuery query, Narrowing narrowing, List<Integer> positions) {
    var shown = new BitSet();
    boolean showsOtherIndexes = false;
    for (int position : positions) {
      if (position > view.indexes().size()) {
        shown.set(position - view.indexes().size() - 1);
      } else if (position > 0) {
        showsOtherIndexes |= !view.indexes().get(position - 1).getName().equals(query.index());
      }
    }
    long from = Longs.max(query.indexFrom(), narrowing.indexFrom(), Chunk.NO_TIME + 1);
    long to = Math.min(query.indexTo(), narrowing.indexTo());
    return new Reading(view, query, from, to, positions, shown, showsOtherIndexes);
  }

  /** Whether it matters which cell a component has in each row, and not only where it has any. */
  boolean needsCells(int component) {
    return showsOtherIndexes || shown.get(component);
  }

  boolean needsCells(Use use) {
    return showsOtherIndexes || Iterables.any(use.columns(), shown::get);
  }

  /** Puts the wanted columns in order. The functions take an index's name and a view's position. */
  List<Cells> arrange(
      Cells segment, Function<String, Cells> indexes, IntFunction<Cells> components) {
    var columns = new ArrayList<Cells>(positions.size());
    for (int position : positions) {
      if (position > view.indexes().size()) {
        columns.add(components.apply(position - view.indexes().size() - 1));
      } else {
        columns.add(
            position == 0 ? segment : indexes.apply(view.indexes().get(position - 1).getName()));
      }
    }
    return columns;
  }
}
