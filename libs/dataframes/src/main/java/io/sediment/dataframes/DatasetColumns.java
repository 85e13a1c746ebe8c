package io.sediment.dataframes;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sediment.rrd.EntityPath;
import io.sediment.rrd.Sorbet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A dataset's columns, with the types that frames give them. */
record DatasetColumns(List<Field> indexes, Map<EntityPath, List<Field>> components) {
  /** By identity, for as long as the gateway keeps the schema. */
  private static final LoadingCache<Schema, DatasetColumns> KNOWN =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build(DatasetColumns::derive);

  static DatasetColumns of(Schema schema) {
    return KNOWN.get(schema);
  }

  private static DatasetColumns derive(Schema schema) {
    var columns = new DatasetColumns(new ArrayList<>(), new LinkedHashMap<>());
    for (Field field : schema.getFields()) {
      if (Sorbet.isIndex(field)) {
        columns.indexes.add(field);
      } else if (Sorbet.isComponent(field)) {
        columns
            .components
            .computeIfAbsent(EntityPath.parse(Sorbet.entityPath(field)), path -> new ArrayList<>())
            .add(Sorbet.dataframeColumn(field));
      }
    }
    return columns;
  }

  static Field text(String name) {
    return Field.notNullable(name, ArrowType.Utf8.INSTANCE);
  }
}
