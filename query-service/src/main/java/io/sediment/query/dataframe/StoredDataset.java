package io.sediment.query.dataframe;

import com.google.common.collect.Iterators;
import io.sediment.dataframes.DatasetSource;
import io.sediment.datasets.FileRange;
import io.sediment.query.chunk.FileRanges;
import io.sediment.query.dataset.DatasetImage;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.query.dataset.LayerContents;
import io.sediment.query.dataset.Segment;
import io.sediment.query.dataset.Slices;
import io.sediment.schemas.log.Layer;
import io.sediment.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import org.apache.arrow.vector.types.pojo.Schema;

/** An image of a dataset, with its packs and files. */
record StoredDataset(DatasetImage image, Schema schema, LayerContents contents, ObjectStore store)
    implements DatasetSource {
  private static final int SLICE_SEGMENTS = 512;
  private static final int SLICE_INDEX_BYTES = 16 << 20;

  @Override
  public NavigableSet<String> segmentIds() {
    return image.segmentIds();
  }

  @Override
  public Iterator<Segment> segments(Collection<String> ids) {
    var stored = ids.stream().flatMap(id -> image.segment(id).stream()).toList();
    var slices = Slices.of(stored, SLICE_SEGMENTS, SLICE_INDEX_BYTES, each -> each.indexBytes());
    return Iterators.concat(Iterators.transform(slices.iterator(), this::withIndexes));
  }

  @Override
  public void read(List<FileRange> ranges) {
    FileRanges.read(store, ranges);
  }

  private Iterator<Segment> withIndexes(List<io.sediment.query.dataset.Segment> slice) {
    Iterator<IndexedLayer> indexed =
        contents
            .indexes(slice.stream().flatMap(segment -> segment.layers().stream()).toList())
            .iterator();
    return Iterators.transform(
        slice.iterator(),
        segment -> {
          var layers = new ArrayList<Layer>();
          while (layers.size() < segment.layers().size()) {
            IndexedLayer next = indexed.next();
            layers.add(new Layer(next.layer().getName(), next.chunks(), next.file()));
          }
          return new Segment(segment.id(), layers);
        });
  }
}
