package io.sediment.query.sql;

import com.google.common.math.LongMath;
import io.sediment.dataframes.Frame;
import io.sediment.dataframes.Narrowing;
import io.sediment.rows.Rows;
import io.sediment.sql.Condition;
import io.sediment.sql.Condition.Operator;
import io.sediment.sql.Source;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A frame of a dataset, which conditions narrow to some segments and a range of its index. */
record FrameSource(Frame frame, long estimatedRows) implements Source {
  @Override
  public Schema schema() {
    return frame.schema();
  }

  @Override
  public Rows scan(List<String> columns, List<Condition> conditions) {
    long from = Long.MIN_VALUE;
    long to = Long.MAX_VALUE;
    for (Condition condition : conditions) {
      if (condition.column().equals(frame.index())) {
        LongSummaryStatistics values =
            condition.values().stream().mapToLong(Long.class::cast).summaryStatistics();
        switch (condition.operator()) {
          case IN -> {
            from = Math.max(from, values.getMin());
            to = Math.min(to, values.getMax());
          }
          case AT_LEAST -> from = Math.max(from, values.getMin());
          case GREATER -> from = Math.max(from, LongMath.saturatedAdd(values.getMin(), 1));
          case AT_MOST -> to = Math.min(to, values.getMax());
          case LESS -> to = Math.min(to, LongMath.saturatedSubtract(values.getMax(), 1));
          case NOT_EQUAL, IS_NULL, IS_NOT_NULL -> {}
        }
      }
    }
    return frame.read(new Narrowing(columns, segments(conditions), from, to));
  }

  private static @Nullable Set<String> segments(List<Condition> conditions) {
    Set<String> segments = null;
    for (Condition condition : conditions) {
      if (condition.column().equals(Frame.SEGMENT_ID) && condition.operator() == Operator.IN) {
        Set<String> named = new HashSet<>();
        condition.values().forEach(id -> named.add((String) id));
        if (segments != null) {
          named.retainAll(segments);
        }
        segments = named;
      }
    }
    return segments;
  }
}
