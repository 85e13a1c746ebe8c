package io.sediment.rows;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;

/** The current values of a stream's dictionaries, as plain copies. */
final class Dictionaries implements AutoCloseable {
  private final Scope scope;
  private final Map<Long, Shape> shapes = new HashMap<>();
  private final Map<Long, ArrayBuilder> values = new HashMap<>();

  Dictionaries(Shape batch, BufferAllocator allocator) {
    this.scope = new Scope(allocator, Scope.MAX_BYTES);
    find(batch);
  }

  Shape shapeOf(long id) {
    return requireNonNull(shapes.get(id));
  }

  /** Empty if none has come yet, which will do for a column of nulls. */
  Array get(long id) {
    return values.computeIfAbsent(id, this::empty).build();
  }

  void add(long id, Array more, boolean isDelta) {
    if (isDelta) {
      values.computeIfAbsent(id, this::empty).append(more, 0, more.length());
      return;
    }
    ArrayBuilder fresh = empty(id);
    fresh.append(more, 0, more.length());
    ArrayBuilder old = values.put(id, fresh);
    if (old != null) {
      old.release();
    }
  }

  @Override
  public void close() {
    scope.close();
  }

  private ArrayBuilder empty(long id) {
    return new ArrayBuilder(shapeOf(id).plain(), scope);
  }

  private void find(Shape shape) {
    shape.children().forEach(this::find);
    if (shape.layout() == Layout.DICTIONARY) {
      Shape other = shapes.put(shape.field().getDictionary().getId(), shape.child());
      if (other != null
          && !(other.type().equals(shape.type())
              && other.children().equals(shape.child().children()))) {
        throw IpcReader.malformed("columns of different types share a dictionary");
      }
    }
  }
}
