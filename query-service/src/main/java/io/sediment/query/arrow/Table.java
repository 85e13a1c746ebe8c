package io.sediment.query.arrow;

import com.google.protobuf.UnsafeByteOperations;
import io.sediment.platform.error.CatalogException;
import io.sediment.rrd.Ipc;
import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.ArrowSchema;
import io.sediment.schemas.rerun.BatchReply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The columns of a reply, which turn rows into Arrow batches. */
public record Table<R>(List<Column<R>> columns) {
  public Schema schema() {
    return new Schema(columns.stream().map(Column::field).toList());
  }

  /** Keeps the named columns, in that order. No names means all. */
  public Table<R> select(List<String> names) {
    if (names.isEmpty()) {
      return this;
    }
    var byName = new HashMap<String, Column<R>>();
    columns.forEach(column -> byName.put(column.name(), column));
    var selected = new LinkedHashMap<String, Column<R>>();
    for (String name : names) {
      Column<R> column = byName.get(name);
      if (column == null) {
        throw CatalogException.invalid("Column '%s' was not found.", name);
      }
      if (selected.put(name, column) != null) {
        throw CatalogException.invalid("Column '%s' was asked for twice.", name);
      }
    }
    return new Table<>(List.copyOf(selected.values()));
  }

  public BatchReply reply(List<R> rows) {
    return BatchReply.newBuilder().setBatch(batch(rows)).build();
  }

  public ArrowBatch batch(List<R> rows) {
    var vectors = new ArrayList<FieldVector>();
    try (var dictionaries = new MapDictionaryProvider()) {
      for (Column<R> column : columns) {
        FieldVector vector = column.field().createVector(Ipc.ALLOCATOR);
        vectors.add(vector);
        fill(vector, column, rows);
        if (column.field().getDictionary() != null) {
          dictionaries.put(new Dictionary(vector, column.field().getDictionary()));
          vectors.set(vectors.size() - 1, positionsIn(vector));
        }
      }
      return Ipc.toBatch(
          dictionaries.getDictionaryIds().isEmpty()
              ? Ipc.write(schema(), vectors, rows.size())
              : writeWith(dictionaries, vectors));
    } finally {
      vectors.forEach(FieldVector::close);
    }
  }

  /** For columns without dictionaries. The caller closes it. */
  public VectorSchemaRoot root(List<R> rows) {
    VectorSchemaRoot root = VectorSchemaRoot.create(schema(), Ipc.ALLOCATOR);
    try {
      for (int i = 0; i < columns.size(); i++) {
        fill(root.getVector(i), columns.get(i), rows);
      }
      root.setRowCount(rows.size());
      return root;
    } catch (RuntimeException e) {
      root.close();
      throw e;
    }
  }

  private static <R> void fill(FieldVector vector, Column<R> column, List<R> rows) {
    vector.setInitialCapacity(rows.size());
    vector.allocateNew();
    for (int index = 0; index < rows.size(); index++) {
      column.writer().write(vector, index, rows.get(index));
    }
    vector.setValueCount(rows.size());
  }

  /** Each row is its own entry of the dictionary: only the type matters to the client. */
  private static IntVector positionsIn(FieldVector values) {
    DictionaryEncoding encoding = values.getField().getDictionary();
    var type = new FieldType(true, encoding.getIndexType(), encoding);
    var positions = new IntVector(values.getName(), type, Ipc.ALLOCATOR);
    for (int index = 0; index < values.getValueCount(); index++) {
      positions.setSafe(index, values.isNull(index) ? 0 : 1, index);
    }
    positions.setValueCount(values.getValueCount());
    return positions;
  }

  private static byte[] writeWith(MapDictionaryProvider dictionaries, List<FieldVector> vectors) {
    var bytes = new ByteArrayOutputStream();
    try (var writer = new ArrowStreamWriter(new VectorSchemaRoot(vectors), dictionaries, bytes)) {
      writer.writeBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static ArrowSchema toWire(Schema schema) {
    return ArrowSchema.newBuilder()
        .setIpc(UnsafeByteOperations.unsafeWrap(Ipc.writeSchema(schema)))
        .build();
  }
}
