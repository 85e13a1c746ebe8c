package io.sediment.dataframes;

import com.google.common.collect.Iterators;
import io.sediment.rows.Rows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A row for each value of an index, with the segment, every index and the selected components. */
final class Dataframe implements Frame {
  private final Engine engine;
  private final DatasetSource source;
  private final FrameQuery query;
  private final View view;
  private final Schema schema;
  private final SegmentSelection segments;

  Dataframe(Engine engine, DatasetSource source, FrameQuery query) {
    this.engine = engine;
    this.source = source;
    this.query = query;
    this.view = new View(source.schema(), query);
    var fields = new ArrayList<Field>(List.of(DatasetColumns.text(SEGMENT_ID)));
    fields.addAll(view.indexes());
    fields.addAll(view.components());
    this.schema = new Schema(fields);
    SegmentSelection listed = SegmentSelection.of(source.segmentIds(), query.segments());
    Set<String> sampled = query.indexValues() == null ? null : query.indexValues().segments();
    this.segments =
        sampled == null
            ? listed
            : listed.within(SegmentSelection.of(source.segmentIds(), sampled).ids());
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable String index() {
    return query.index();
  }

  @Override
  public Rows read(Narrowing narrowing) {
    Reading reading = Reading.of(view, query, narrowing, narrowing.positionsIn(schema));
    Iterator<Iterator<Piece>> windows =
        Iterators.transform(
            source.segments(segments.within(narrowing.segments()).ids()),
            segment -> new SegmentPlan(reading, segment).windows(source));
    return new Pipeline(engine, source, narrowing.applyTo(schema), Iterators.concat(windows));
  }
}
