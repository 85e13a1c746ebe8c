package io.sediment.dataframes;

import static java.util.Objects.requireNonNull;

import io.sediment.datasets.Columns;
import io.sediment.datasets.FileRange;
import io.sediment.datasets.RegisteredFile;
import io.sediment.rrd.ByteSource;
import io.sediment.rrd.Recording;
import io.sediment.rrd.RrdFile;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.storage.ObjectUrl;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A dataset of files in memory, which counts the bytes that are read. */
final class MemoryDataset implements DatasetSource {
  private final NavigableMap<String, Segment> segments = new TreeMap<>();
  private final Map<RegisteredFile, byte[]> files = new HashMap<>();
  private final List<Field> fields = new ArrayList<>();
  private final AtomicLong bytesRead = new AtomicLong();

  void add(String segment, byte[] file) {
    add(segment, file, LongUnaryOperator.identity());
  }

  /** An index that overstates its chunks makes a small segment take many windows. */
  void add(String segment, byte[] file, LongUnaryOperator statedSize) {
    Recording recording = RrdFile.read(new Bytes(file), false).get(0);
    ChunkIndex.Builder index = recording.chunks().toBuilder();
    for (int chunk = 0; chunk < index.getSizesCount(); chunk++) {
      index.setUncompressedSizes(chunk, statedSize.applyAsLong(index.getUncompressedSizes(chunk)));
    }
    var url = ObjectUrl.parse("file:///" + files.size() + ".rrd");
    var registered = new RegisteredFile(url, file.length, null);
    List<Layer> layers =
        segments.computeIfAbsent(segment, id -> new Segment(id, new ArrayList<>())).layers();
    layers.add(new Layer("layer" + layers.size(), index.build(), registered));
    files.put(registered, file);
    fields.addAll(recording.schema().fields());
  }

  long takeBytesRead() {
    return bytesRead.getAndSet(0);
  }

  @Override
  public Schema schema() {
    return Columns.union(fields);
  }

  @Override
  public NavigableSet<String> segmentIds() {
    return segments.navigableKeySet();
  }

  @Override
  public Iterator<Segment> segments(Collection<String> ids) {
    return ids.stream().map(id -> requireNonNull(segments.get(id))).iterator();
  }

  @Override
  public void read(List<FileRange> ranges) {
    for (FileRange range : ranges) {
      int length = range.target().capacity();
      range.target().put(requireNonNull(files.get(range.file())), (int) range.offset(), length);
      bytesRead.addAndGet(length);
    }
  }

  private static final class Bytes implements ByteSource {
    private final byte[] file;

    Bytes(byte[] file) {
      this.file = file;
    }

    @Override
    public long size() {
      return file.length;
    }

    @Override
    public boolean isRemote() {
      return false;
    }

    @Override
    public ByteBuffer read(long offset, int length) {
      return ByteBuffer.wrap(file).slice((int) offset, length);
    }
  }
}
