package io.sediment.rrd;

import io.sediment.schemas.pack.Component;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The meaning that Rerun gives to Arrow fields through their metadata. */
public final class Sorbet {
  public static final String KIND = "rerun:kind";
  public static final String ENTITY_PATH = "rerun:entity_path";
  public static final String INDEX_NAME = "rerun:index_name";
  public static final String COMPONENT = "rerun:component";
  public static final String ARCHETYPE = "rerun:archetype";
  public static final String COMPONENT_TYPE = "rerun:component_type";
  public static final String IS_STATIC = "rerun:is_static";
  public static final String IS_EMPTY = "rerun:is_semantically_empty";
  public static final String IS_TOMBSTONE = "rerun:is_tombstone";

  /** The component that clears an entity. */
  public static final String CLEAR = "Clear:is_recursive";

  /** On a column of time ranges: the timeline that they are on. */
  public static final String INDEX = "rerun:index";

  /** The row id, indexes by name, then components by entity, archetype, name and type. */
  public static final Comparator<Field> COLUMN_ORDER =
      Comparator.comparing(Sorbet::kind)
          .thenComparing(field -> EntityPath.parse(value(field, ENTITY_PATH)))
          .thenComparing(field -> value(field, ARCHETYPE))
          .thenComparing(field -> value(field, COMPONENT))
          .thenComparing(field -> value(field, COMPONENT_TYPE))
          .thenComparing(Field::getName);

  enum Kind {
    ROW_ID,
    INDEX,
    COMPONENT,
    UNKNOWN
  }

  private Sorbet() {}

  public static boolean isIndex(Field field) {
    return kind(field) == Kind.INDEX;
  }

  public static boolean isComponent(Field field) {
    return kind(field) == Kind.COMPONENT;
  }

  /** In canonical form; the root for a field that names no entity. */
  public static String entityPath(Field field) {
    return EntityPath.parse(value(field, ENTITY_PATH)).toString();
  }

  public static Component component(Field field) {
    String name = value(field, COMPONENT);
    return Component.newBuilder()
        .setName(name.isEmpty() ? field.getName() : name)
        .setArchetype(value(field, ARCHETYPE))
        .setType(value(field, COMPONENT_TYPE))
        .build();
  }

  public static boolean flag(Field field, String key) {
    String value = field.getMetadata().get(key);
    return value != null && !value.equals("false") && !value.equals("no");
  }

  /**
   * The segment table's column for a property of a recording's schema. It holds plain values:
   * dictionaries and runs are decoded, list views become lists, unions are dense, and decimals have
   * at least 128 bits.
   */
  public static Field propertyColumn(Field field) {
    Component component = component(field);
    EntityPath entity = EntityPath.parse(value(field, ENTITY_PATH));
    Field plain = Fields.plain(field);
    List<Field> items = plain.getChildren().stream().map(Sorbet::propertyItem).toList();
    return new Field(
        ColumnNames.inSegmentTable(entity, component),
        new FieldType(true, plain.getType(), null, metadata(entity, component)),
        items);
  }

  /** A dataframe's column for one of a schema: plain as a property's, and with no string views. */
  public static Field dataframeColumn(Field field) {
    return Fields.flat(field);
  }

  /** A short form of the field's type for people, such as {@code list<float64>}. */
  public static String describe(Field field) {
    return TypeNames.of(field);
  }

  static Kind kind(Field field) {
    return switch (field.getMetadata().getOrDefault(KIND, "data")) {
      case "control", "row_id" -> Kind.ROW_ID;
      case "index", "time" -> Kind.INDEX;
      case "data", "component" -> Kind.COMPONENT;
      default -> Kind.UNKNOWN;
    };
  }

  static Map<String, String> metadata(EntityPath entity, Component component) {
    Map<String, String> metadata = metadata(component);
    metadata.put(KIND, "data");
    metadata.put(ENTITY_PATH, entity.toString());
    return metadata;
  }

  static Map<String, String> metadata(Component component) {
    Map<String, String> metadata = new HashMap<>();
    metadata.put(COMPONENT, component.getName());
    metadata.put(ARCHETYPE, component.getArchetype());
    metadata.put(COMPONENT_TYPE, component.getType());
    metadata.values().removeIf(String::isEmpty);
    return metadata;
  }

  /** Empty if the key is absent. */
  static String value(Field field, String key) {
    return field.getMetadata().getOrDefault(key, "");
  }

  private static Field propertyItem(Field item) {
    if (!(item.getType() instanceof ArrowType.FixedSizeList)) {
      return item;
    }
    return Fields.nullable(
        item,
        List.of(
            Fields.nullable(item.getChildren().get(0), item.getChildren().get(0).getChildren())));
  }
}
