package io.sediment.rows;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.jspecify.annotations.Nullable;

/** Makes and combines {@link Rows}. Closing any of them again does nothing. */
public final class Streams {
  private Streams() {}

  /** One batch, which closes with the rows. */
  public static Rows of(VectorSchemaRoot batch) {
    Iterator<VectorSchemaRoot> once = List.of(batch).iterator();
    return new Pulled(batch.getSchema(), () -> once.hasNext() ? once.next() : null, batch::close);
  }

  public static Rows empty(Schema schema) {
    return new Pulled(schema, () -> null, () -> {});
  }

  /**
   * The batches of a trusted reader, in their {@link Conform#plain} form. The reader closes with
   * the rows, or at once if it has no schema to give.
   */
  public static Rows of(ArrowReader reader) {
    Runnable close = () -> close(reader);
    try {
      VectorSchemaRoot root = unchecked(reader::getVectorSchemaRoot);
      Rows rows =
          new Pulled(root.getSchema(), () -> unchecked(reader::loadNextBatch) ? root : null, close);
      return Shape.of(root.getSchema()).isPlain() ? rows : decoded(rows, root, reader);
    } catch (RuntimeException e) {
      close.run();
      throw e;
    }
  }

  /** A reader that shares the rows' buffers, and closes them when it is closed. */
  public static ArrowReader asReader(Rows rows, BufferAllocator allocator) {
    return new RowsReader(rows, allocator);
  }

  /** The parts in order, each opened once the one before it has ended and been closed. */
  public static Rows concat(Schema schema, Iterator<Supplier<Rows>> parts) {
    return new Concatenation(schema, parts);
  }

  /**
   * Some of the columns, in the order given.
   *
   * @throws DataException if one is unknown, after closing the rows
   */
  public static Rows select(Rows rows, List<String> columns) {
    List<Field> fields = rows.schema().getFields();
    Map<String, Integer> positions = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      positions.putIfAbsent(fields.get(i).getName(), i);
    }
    List<Integer> chosen = new ArrayList<>();
    for (String column : columns) {
      Integer position = positions.get(column);
      if (position == null) {
        rows.close();
        throw DataException.invalid(
            "There is no column '%s'.%s", column, Suggestions.nearest(column, positions.keySet()));
      }
      chosen.add(position);
    }
    Schema schema =
        new Schema(chosen.stream().map(fields::get).toList(), rows.schema().getCustomMetadata());
    return new Pulled(
        schema,
        () -> {
          VectorSchemaRoot batch = rows.next();
          return batch == null
              ? null
              : new VectorSchemaRoot(
                  schema, chosen.stream().map(batch::getVector).toList(), batch.getRowCount());
        },
        rows::close);
  }

  /** Runs an action once, after the rows have been closed. */
  public static Rows onClose(Rows rows, Runnable action) {
    return new Pulled(
        rows.schema(),
        rows::next,
        () -> {
          try {
            rows.close();
          } finally {
            action.run();
          }
        });
  }

  /** Cuts larger batches to a size, with at least one row in each, and leaves out empty ones. */
  public static Rows rebatch(Rows rows, long maxBytes, BufferAllocator allocator) {
    return new Pieces(
        Pieces.source(rows), Conform.plain(rows.schema()), Pieces.NONE, maxBytes, allocator);
  }

  private static Rows decoded(Rows encoded, VectorSchemaRoot root, DictionaryProvider provider) {
    // In memory, a dictionary's field has the type of its indexes.
    List<Field> fields =
        root.getSchema().getFields().stream()
            .map(field -> DictionaryUtility.toMessageFormat(field, provider, new HashSet<>()))
            .toList();
    Schema schema = new Schema(fields, root.getSchema().getCustomMetadata());
    Shape shape = Shape.of(schema);
    BufferAllocator allocator =
        root.getFieldVectors().stream()
            .filter(vector -> !(vector instanceof NullVector))
            .findFirst()
            .orElseThrow()
            .getAllocator();
    Pieces.Source source =
        Pieces.source(encoded, shape, batch -> Vectors.view(shape, batch, provider));
    return new Pieces(source, Conform.plain(schema), Pieces.NONE, Long.MAX_VALUE, allocator);
  }

  private static void close(ArrowReader reader) {
    try {
      reader.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private interface Io<T> {
    T run() throws IOException;
  }

  private static <T> T unchecked(Io<T> io) {
    try {
      return io.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Pulled implements Rows {
    private interface Batches {
      @Nullable VectorSchemaRoot next();
    }

    private final Schema schema;
    private final Batches batches;
    private final Runnable close;
    private boolean closed;

    Pulled(Schema schema, Batches batches, Runnable close) {
      this.schema = schema;
      this.batches = batches;
      this.close = close;
    }

    @Override
    public Schema schema() {
      return schema;
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
      checkState(!closed, "The rows are closed");
      return batches.next();
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        close.run();
      }
    }
  }
}
