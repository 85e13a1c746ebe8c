package io.sediment.rows;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Sees Arrow's vectors as arrays, and arrays as vectors, without copying. */
final class Vectors {
  private static final DictionaryProvider NO_DICTIONARIES =
      new DictionaryProvider.MapDictionaryProvider();

  private Vectors() {}

  static Array view(Shape shape, VectorSchemaRoot batch) {
    return view(shape, batch, NO_DICTIONARIES);
  }

  static Array view(Shape shape, VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    List<Array> columns = views(shape, batch.getFieldVectors(), dictionaries);
    return new Array(shape, batch.getRowCount(), null, List.of(), columns);
  }

  /** A batch that holds the buffers of a plain array until it is closed. */
  static VectorSchemaRoot retain(Schema schema, Array batch, Scope scope) {
    List<FieldVector> vectors = new ArrayList<>();
    try {
      for (Field field : schema.getFields()) {
        vectors.add(field.createVector(scope.allocator()));
      }
      load(vectors, batch.children(), scope);
      return new VectorSchemaRoot(schema, vectors, batch.length());
    } catch (RuntimeException e) {
      vectors.forEach(FieldVector::close);
      throw e;
    }
  }

  private static List<Array> views(
      Shape parent, List<FieldVector> vectors, DictionaryProvider dictionaries) {
    checkArgument(vectors.size() == parent.children().size(), "A batch differs from its schema");
    List<Array> arrays = new ArrayList<>(vectors.size());
    for (int i = 0; i < vectors.size(); i++) {
      arrays.add(view(parent.children().get(i), vectors.get(i), dictionaries));
    }
    return arrays;
  }

  private static Array view(Shape shape, FieldVector vector, DictionaryProvider dictionaries) {
    List<FieldVector> children =
        shape.layout() == Layout.DICTIONARY
            ? List.of(dictionaries.lookup(shape.field().getDictionary().getId()).getVector())
            : vector.getChildrenFromFields();
    List<ArrowBuf> buffers = vector.getFieldBuffers();
    boolean hasValidity = shape.layout().hasValidity();
    return new Array(
        shape,
        vector.getValueCount(),
        hasValidity ? buffers.get(0) : null,
        hasValidity ? buffers.subList(1, buffers.size()) : buffers,
        views(shape, children, dictionaries));
  }

  private static void load(List<FieldVector> vectors, List<Array> arrays, Scope scope) {
    for (int i = 0; i < arrays.size(); i++) {
      Array array = arrays.get(i);
      List<ArrowBuf> buffers = new ArrayList<>(array.buffers());
      Layout layout = array.shape().layout();
      if (layout.hasOffsets() && array.length() == 0) {
        // Writers may leave out the one offset of an empty array, but native readers look at it.
        buffers.set(0, scope.zeros(Long.BYTES));
      }
      if (layout.hasValidity()) {
        ArrowBuf validity = array.validity();
        buffers.add(0, validity == null ? scope.bitmap(null, 0, array.length()) : validity);
      }
      // Vectors count their nulls themselves.
      vectors.get(i).loadFieldBuffers(new ArrowFieldNode(array.length(), 0), buffers);
      load(vectors.get(i).getChildrenFromFields(), array.children(), scope);
    }
  }
}
