package io.sediment.rrd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The columns of one recording. Recordings with the same columns share an instance. */
public final class RecordingSchema {
  private static final LoadingCache<Set<Column>, RecordingSchema> SCHEMAS =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build(RecordingSchema::new);

  private final Map<String, Column> columns = new HashMap<>();
  private final List<Field> fields;
  private final HashCode digest;

  private RecordingSchema(Set<Column> all) {
    for (Column column : all) {
      if (columns.put(column.name(), column) != null) {
        throw RrdException.damaged("its schema lists column '" + column.name() + "' twice");
      }
    }
    fields = all.stream().map(Column::field).sorted(Sorbet.COLUMN_ORDER).toList();
    Hasher hasher = Hashing.sha256().newHasher();
    put(hasher, fields);
    digest = hasher.hash();
  }

  static RecordingSchema of(Collection<Column> columns) {
    Set<Column> key = new HashSet<>(columns);
    key.add(Column.ROW_ID);
    return SCHEMAS.get(key);
  }

  /** The row id, indexes and components, as Rerun's server shows them. Dictionary ids are all 0. */
  public List<Field> fields() {
    return fields;
  }

  /** A SHA-256 that depends on the fields alone, and not on how a file spelled them. */
  public HashCode digest() {
    return digest;
  }

  @Nullable Column column(String name) {
    return columns.get(name);
  }

  private static void put(Hasher hasher, List<Field> fields) {
    hasher.putInt(fields.size());
    for (Field field : fields) {
      put(hasher, field.getName());
      put(hasher, field.getType().toString());
      put(hasher, Objects.toString(field.getDictionary(), ""));
      hasher.putBoolean(field.isNullable()).putInt(field.getMetadata().size());
      new TreeMap<>(field.getMetadata())
          .forEach(
              (key, value) -> {
                put(hasher, key);
                put(hasher, value);
              });
      put(hasher, field.getChildren());
    }
  }

  private static void put(Hasher hasher, String text) {
    hasher.putInt(text.length()).putString(text, UTF_8);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordingSchema schema && digest.equals(schema.digest);
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
