package io.sediment.dataframes;

import io.sediment.datasets.FileRange;
import io.sediment.datasets.RegisteredFile;
import io.sediment.schemas.pack.ChunkIndex;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import org.apache.arrow.vector.types.pojo.Schema;

/** One version of a dataset, as the frames read it. Several threads use it at once. */
public interface DatasetSource {
  /** A segment and its layers, oldest first. */
  record Segment(String id, List<Layer> layers) {}

  record Layer(String name, ChunkIndex chunks, RegisteredFile file) {}

  /** The columns of all its layers, merged. */
  Schema schema();

  NavigableSet<String> segmentIds();

  /** Gives those of its segments in that order, and loads their indexes as it goes. */
  Iterator<Segment> segments(Collection<String> ids);

  /** Fills the buffers, or fails naming a file that has changed. */
  void read(List<FileRange> ranges);
}
