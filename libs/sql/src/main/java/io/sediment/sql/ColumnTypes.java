package io.sediment.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sediment.rows.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The SQL type of each Arrow type, as DuckDB gives it for an empty stream. */
final class ColumnTypes {
  private final Cache<Field, String> known = Caffeine.newBuilder().maximumSize(10_000).build();

  /**
   * @param scratch a name that the session has not used
   */
  List<String> of(List<Field> fields, Session session, String scratch) {
    List<Field> types =
        fields.stream()
            .map(field -> new Field("", field.getFieldType(), field.getChildren()))
            .toList();
    Map<Field, String> names =
        known.getAll(types, missing -> ask(List.copyOf(missing), session, scratch));
    return types.stream().map(type -> Objects.requireNonNull(names.get(type))).toList();
  }

  private static Map<Field, String> ask(List<Field> types, Session session, String scratch) {
    session.register(scratch, Streams.empty(new Schema(types)));
    List<Session.Column> columns = session.describe("FROM " + scratch);
    Map<Field, String> names = new HashMap<>();
    for (int i = 0; i < types.size(); i++) {
      names.put(types.get(i), columns.get(i).type());
    }
    return names;
  }
}
