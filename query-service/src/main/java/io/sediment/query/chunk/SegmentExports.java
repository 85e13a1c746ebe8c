package io.sediment.query.chunk;

import io.sediment.datasets.ChunkFilter;
import io.sediment.datasets.ColumnConflictException;
import io.sediment.datasets.Columns;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.storage.Storage;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.query.dataset.LayerContents;
import io.sediment.query.dataset.LayerSchemas;
import io.sediment.query.dataset.Segment;
import io.sediment.rrd.EntityPath;
import io.sediment.rrd.RrdLayout;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ErrorCode;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes a segment as one .rrd file, from its chunks as they are stored. */
@Singleton
public final class SegmentExports {
  /** A file whose size is known, though its chunks have not been read yet. */
  public record Export(long sizeBytes, Consumer<OutputStream> writer) {}

  private final LayerSchemas schemas;
  private final LayerContents contents;
  private final Storage storage;

  SegmentExports(LayerSchemas schemas, LayerContents contents, Storage storage) {
    this.schemas = schemas;
    this.contents = contents;
    this.storage = storage;
  }

  /** The assets' own properties are left out, since they would pass for the segment's. */
  public Export of(String application, Segment segment, List<Segment> assets) {
    var layout = new RrdLayout(application, segment.id());
    var chunks = new ArrayList<ChunkRef>();
    var fields = new ArrayList<Field>();
    add(segment, path -> true, layout, chunks, fields);
    for (Segment asset : assets) {
      add(asset, path -> !EntityPath.parse(path).isProperty(), layout, chunks, fields);
    }
    byte[] tail = layout.tail(schemaOf(segment, fields));
    return new Export(layout.end() + tail.length, out -> write(layout, chunks, tail, out));
  }

  private void add(
      Segment segment,
      Predicate<String> wantsEntity,
      RrdLayout layout,
      List<ChunkRef> chunks,
      List<Field> fields) {
    for (IndexedLayer layer : contents.indexes(segment.layers())) {
      BitSet wanted = new ChunkFilter.Everything().select(layer.chunks(), wantsEntity);
      for (int chunk : layout.add(layer.chunks(), wanted::get)) {
        chunks.add(new ChunkRef(layer, chunk, false));
      }
      schemas.of(new Segment(segment.id(), List.of(layer.stored()))).schema().getFields().stream()
          .filter(field -> wantsEntity.test(Sorbet.entityPath(field)))
          .forEach(fields::add);
    }
  }

  /** Rerun widens a column from one segment to the next, but never within a recording. */
  private static Schema schemaOf(Segment segment, List<Field> fields) {
    var first = new HashMap<String, Field>();
    for (Field field : fields) {
      Field other = first.computeIfAbsent(field.getName(), name -> field);
      if (!other.getChildren().equals(field.getChildren())) {
        throw mixedTypes(segment, "'" + field.getName() + "'");
      }
    }
    try {
      return Columns.union(fields);
    } catch (ColumnConflictException e) {
      throw mixedTypes(segment, "that " + e.getMessage());
    }
  }

  private static CatalogException mixedTypes(Segment segment, String column) {
    return CatalogException.of(
        ErrorCode.CONFLICT,
        "The layers and assets of segment '%s' differ in the type of a column %s, and one recording"
            + " cannot hold both. Export it without assets, or log the column with one type.",
        segment.id(),
        column);
  }

  private void write(RrdLayout layout, List<ChunkRef> chunks, byte[] tail, OutputStream out) {
    WritableByteChannel channel =
        out instanceof WritableByteChannel own ? own : Channels.newChannel(out);
    var file =
        new SplicedReply(
            storage.store(),
            (slab, onSent) -> {
              try {
                channel.write(slab);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
              onSent.run();
            },
            chunks.stream().anyMatch(chunk -> chunk.layer().url().isRemote()));
    file.put(layout.head());
    for (ChunkRef chunk : chunks) {
      file.put(layout.header(chunk.layer().chunks(), chunk.chunk()));
      file.copy(chunk);
      file.put(layout.label(chunk.layer().chunks(), chunk.chunk()));
    }
    file.put(tail);
    file.flush();
  }
}
