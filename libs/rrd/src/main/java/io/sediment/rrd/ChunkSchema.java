package io.sediment.rrd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.LoadingCache;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * What a chunk's schema says, after migration. Chunks that differ only in their ids share one.
 *
 * @param stored the fields as the stream has them
 * @param rowIds the position of the row ids among them
 */
record ChunkSchema(
    List<Field> stored,
    EntityPath entity,
    int rowIds,
    List<Placed> indexes,
    List<Placed> components,
    Map<String, Placed> componentsByName) {
  static final List<String> ID_KEYS = List.of("rerun:id", "rerun.id");

  private static final String OLD_ENTITY_PATH = "rerun.entity_path";
  private static final String VERSION = "sorbet:version";
  private static final List<ByteBuffer> IDS = encode(ID_KEYS);
  private static final List<ByteBuffer> SHARED =
      encode(List.of(Sorbet.ENTITY_PATH, VERSION, OLD_ENTITY_PATH));
  private static final ArrowType UINT64 = new ArrowType.Int(64, false);
  private static final LoadingCache<SchemaMessage, ChunkSchema> SCHEMAS =
      SchemaMessage.cache(ChunkSchema::derive);

  /** A column, and its position among the stored fields. */
  record Placed(Column column, int position) {}

  /** A shared schema, with the text of one chunk's id. */
  record Identified(ChunkSchema schema, String id) {}

  /** Spoils the message, which the cache may keep. */
  static Identified of(SchemaMessage message) {
    String id = message.blankMetadata(SHARED, IDS);
    if (id == null) {
      throw RrdException.damaged("a chunk has no id");
    }
    return new Identified(SCHEMAS.get(message), id);
  }

  boolean isStatic() {
    return indexes.isEmpty();
  }

  private static ChunkSchema derive(Schema schema) {
    Map<String, String> metadata = schema.getCustomMetadata();
    Migrations migrations = Migrations.since(metadata.get(VERSION));
    String path = metadata.getOrDefault(Sorbet.ENTITY_PATH, metadata.get(OLD_ENTITY_PATH));
    if (path == null) {
      throw RrdException.damaged("a chunk names no entity");
    }
    EntityPath entity = EntityPath.parse(migrations.entityPath(path));
    List<Integer> rowIds = new ArrayList<>();
    List<Placed> indexes = new ArrayList<>();
    List<Placed> components = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int position = 0; position < schema.getFields().size(); position++) {
      Field field = migrations.apply(schema.getFields().get(position));
      if (Sorbet.kind(field) == Sorbet.Kind.ROW_ID) {
        rowIds.add(position);
      } else if (!migrations.drops(field)) {
        Column column = Column.of(field, entity);
        if (!names.add(column.name())) {
          throw RrdException.damaged("a chunk has column '" + column.name() + "' twice");
        }
        (Sorbet.isIndex(field) ? indexes : components).add(new Placed(column, position));
      }
    }
    if (rowIds.size() != 1 || !holdsTuids(schema.getFields().get(rowIds.get(0)))) {
      throw RrdException.damaged("a chunk of " + entity + " lacks its one column of row ids");
    }
    Map<String, Placed> byName = new HashMap<>();
    components.forEach(placed -> byName.put(placed.column.component().getName(), placed));
    return new ChunkSchema(schema.getFields(), entity, rowIds.get(0), indexes, components, byName);
  }

  /** Early writers stored the two halves as a struct. */
  private static boolean holdsTuids(Field field) {
    List<Field> halves = field.getChildren();
    return field.getDictionary() == null
        && (field.getType().equals(Column.ROW_ID.field().getType())
            || (field.getType() instanceof ArrowType.Struct
                && halves.size() == 2
                && halves.stream()
                    .allMatch(
                        half -> half.getType().equals(UINT64) && half.getDictionary() == null)));
  }

  private static List<ByteBuffer> encode(List<String> keys) {
    return keys.stream()
        .map(key -> ByteBuffer.wrap(key.getBytes(UTF_8)))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
