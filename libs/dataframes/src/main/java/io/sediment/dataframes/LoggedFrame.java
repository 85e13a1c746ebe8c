package io.sediment.dataframes;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.sediment.datasets.ChunkFilter;
import io.sediment.rows.Rows;
import io.sediment.rrd.ArrayView;
import io.sediment.rrd.BytesBuilder;
import io.sediment.rrd.Chunk;
import io.sediment.rrd.ColumnBuilder;
import io.sediment.rrd.EntityPath;
import io.sediment.rrd.RrdException;
import io.sediment.rrd.Sorbet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Every row of one entity, by segment, then by layer, then as the layer's file has them. */
final class LoggedFrame implements Frame {
  private static final List<Field> ORIGIN =
      List.of(
          DatasetColumns.text(SEGMENT_ID),
          DatasetColumns.text("rerun_layer_name"),
          DatasetColumns.text("rerun_row_id"));

  private final Engine engine;
  private final DatasetSource source;
  private final String entity;
  private final Schema schema;
  private final SegmentSelection segments;

  /** One column's cells in any chunk. */
  private interface Column {
    Cells of(Logged piece, Chunk chunk);
  }

  /** The rows of one chunk, from the given one on. */
  private record Logged(List<Column> columns, String segment, ChunkAddress address, int from)
      implements Piece {
    @Override
    public List<ChunkAddress> chunks() {
      return List.of(address);
    }

    @Override
    public List<Piece> write(List<Chunk> chunks, BatchWriter out) {
      Chunk chunk = chunks.get(0);
      try {
        List<Cells> cells = columns.stream().map(column -> column.of(this, chunk)).toList();
        int end = out.write(cells, from, chunk.rows());
        return end == chunk.rows()
            ? List.of()
            : List.of(new Logged(columns, segment, address, end));
      } catch (RrdException e) {
        throw address.blame(e);
      }
    }
  }

  LoggedFrame(Engine engine, DatasetSource source, String entity, @Nullable List<String> segments) {
    DatasetColumns all = DatasetColumns.of(source.schema());
    EntityPath path = EntityPath.parse(entity);
    List<Field> components = all.components().get(path);
    if (components == null) {
      throw EntityFilter.unknown(path, all.components().keySet());
    }
    this.engine = engine;
    this.source = source;
    this.entity = path.toString();
    this.schema = new Schema(Iterables.concat(ORIGIN, all.indexes(), components));
    this.segments = SegmentSelection.of(source.segmentIds(), segments);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable String index() {
    return null;
  }

  @Override
  public Rows read(Narrowing narrowing) {
    List<Column> columns = narrowing.positionsIn(schema).stream().map(this::column).toList();
    Iterator<Iterator<Piece>> pieces =
        Iterators.transform(
            source.segments(segments.within(narrowing.segments()).ids()),
            segment -> piecesOf(segment, columns));
    return new Pipeline(engine, source, narrowing.applyTo(schema), Iterators.concat(pieces));
  }

  private Iterator<Piece> piecesOf(DatasetSource.Segment segment, List<Column> columns) {
    var pieces = new ArrayList<Piece>();
    for (DatasetSource.Layer layer : segment.layers()) {
      new ChunkFilter.Everything()
          .select(layer.chunks(), entity::equals).stream()
              .mapToObj(chunk -> new ChunkAddress(layer, chunk))
              .forEach(address -> pieces.add(new Logged(columns, segment.id(), address, 0)));
    }
    return pieces.iterator();
  }

  private Column column(int position) {
    Field field = schema.getFields().get(position);
    return switch (position) {
      case 0 -> (piece, chunk) -> Cells.text(piece.segment);
      case 1 -> (piece, chunk) -> Cells.text(piece.address.layer().name());
      case 2 -> (piece, chunk) -> new RowIds(chunk);
      default -> Sorbet.isIndex(field) ? times(field.getName()) : component(field);
    };
  }

  private static Column times(String timeline) {
    return (piece, chunk) -> {
      long[] times = chunk.times(timeline);
      return times == null ? Cells.NULLS : Cells.times(times);
    };
  }

  private static Column component(Field field) {
    String name = Sorbet.component(field).getName();
    return (piece, chunk) -> {
      ArrayView array = chunk.component(name);
      return array == null ? Cells.NULLS : new StoredCells(piece.address, array);
    };
  }

  /** As text, which sorts as the ids do. */
  private record RowIds(Chunk chunk) implements Cells {
    @Override
    public void appendTo(ColumnBuilder out, int from, int to) {
      for (int row = from; row < to; row++) {
        ((BytesBuilder) out).repeat(chunk.rowId(row).toString().getBytes(US_ASCII), 1);
      }
    }

    @Override
    public long bytes(int from, int to, long limit) {
      return 32L * (to - from);
    }
  }
}
