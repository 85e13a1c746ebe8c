package io.sediment.query.dataset;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import io.sediment.datasets.Columns;
import io.sediment.platform.database.Database;
import io.sediment.query.arrow.Table;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.ColumnId;
import io.sediment.schemas.log.SchemaDefined;
import io.sediment.schemas.log.SchemaId;
import io.sediment.schemas.rerun.ArrowSchema;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.avro.generic.GenericFixed;

/** The schemas of layers, and the merged schema of any set of them. */
@Singleton
public final class LayerSchemas {
  private static final int BYTES_PER_COLUMN = 1200;

  /** A merged schema, with what calls often ask of it. */
  public record Merged(Schema schema, ArrowSchema wire, Set<String> timelines) {}

  private final Database database;
  private final Cache<ColumnId, Field> columns = Caches.ofHeapPercent(3, field -> BYTES_PER_COLUMN);
  private final Cache<SchemaId, List<ColumnId>> layouts =
      Caches.ofHeapPercent(2, ids -> 64L * (ids.size() + 1));
  private final Cache<Set<SchemaId>, Merged> merged =
      Caches.ofHeapPercent(5, value -> (value.schema().getFields().size() + 1L) * BYTES_PER_COLUMN);

  LayerSchemas(Database database) {
    this.database = database;
  }

  public Merged of(DatasetImage dataset) {
    return merge(dataset.schemas());
  }

  public Merged of(Segment segment) {
    return merge(
        segment.layers().stream()
            .map(layer -> layer.layer().getSchemaId())
            .collect(Collectors.toSet()));
  }

  public Optional<Merged> find(SchemaId id) {
    return layouts(Set.of(id)).isEmpty() ? Optional.empty() : Optional.of(merge(Set.of(id)));
  }

  private Merged merge(Set<SchemaId> ids) {
    Merged known = merged.getIfPresent(ids);
    if (known != null) {
      return known;
    }
    // In a fixed order, since the order of a struct's merged members follows from it.
    var distinct = new LinkedHashSet<ColumnId>();
    new TreeMap<>(layouts(ids)).values().forEach(distinct::addAll);
    Map<ColumnId, Field> fields = columns.getAll(distinct, this::loadColumns);
    Schema schema =
        Columns.union(distinct.stream().map(id -> requireNonNull(fields.get(id))).toList());
    Set<String> timelines =
        schema.getFields().stream()
            .filter(Sorbet::isIndex)
            .map(Field::getName)
            .collect(Collectors.toSet());
    var result = new Merged(schema, Table.toWire(schema), timelines);
    merged.put(Set.copyOf(ids), result);
    return result;
  }

  private Map<SchemaId, List<ColumnId>> layouts(Set<SchemaId> ids) {
    return layouts.getAll(
        ids,
        missing ->
            load("schemas", SchemaDefined.class, missing)
                .collect(Collectors.toMap(SchemaDefined::getId, SchemaDefined::getColumns)));
  }

  private Map<ColumnId, Field> loadColumns(Set<? extends ColumnId> ids) {
    return load("columns", ColumnDefined.class, ids)
        .collect(Collectors.toMap(ColumnDefined::getId, Columns::field));
  }

  private <T> Stream<T> load(String table, Class<T> type, Set<? extends GenericFixed> ids) {
    Object keys = ids.stream().map(id -> id.bytes()).toArray(byte[][]::new);
    return database
        .list(
            "SELECT definition FROM " + table + " WHERE id = ANY (?)", Database.stored(type), keys)
        .stream();
  }
}
