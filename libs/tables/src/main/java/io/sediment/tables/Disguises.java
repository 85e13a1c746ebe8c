package io.sediment.tables;

import static com.google.common.base.Strings.emptyToNull;

import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Shows Lance a field in a form that it handles rightly, and users the field that they gave. */
final class Disguises {
  private static final String HIDDEN = "sediment:hidden:";
  private static final String ZONE = "sediment:zone";

  private Disguises() {}

  /** Of the field itself, not its children. */
  static Field put(Field field) {
    var metadata = new HashMap<String, String>();
    field.getMetadata().forEach((k, v) -> metadata.put(isInstruction(k, v) ? HIDDEN + k : k, v));
    ArrowType type = field.getType();
    // Lance splits a type's name at colons, and panics at the extra part. +0530 is the same zone.
    if (type instanceof ArrowType.Timestamp time && time.getTimezone() != null) {
      String zone = time.getTimezone();
      if (zone.isEmpty() || zone.contains(":")) {
        metadata.put(ZONE, zone);
        String plain = zone.equals("+00:00") ? "UTC" : zone.replace(":", "");
        type = new ArrowType.Timestamp(time.getUnit(), emptyToNull(plain));
      }
    }
    return with(field, type, metadata);
  }

  static Field remove(Field field) {
    var metadata = new HashMap<String, String>();
    field
        .getMetadata()
        .forEach(
            (k, v) -> metadata.put(k.startsWith(HIDDEN) ? k.substring(HIDDEN.length()) : k, v));
    String zone = metadata.remove(ZONE);
    return with(
        field,
        zone != null && field.getType() instanceof ArrowType.Timestamp time
            ? new ArrowType.Timestamp(time.getUnit(), zone)
            : field.getType(),
        metadata);
  }

  /**
   * Where a page's vectors have only null items, Lance fails or makes the vectors null. Rows that
   * conform to this field have none, not even under a null vector.
   */
  static Field withoutNullItems(Field field) {
    boolean isVector = field.getType() instanceof ArrowType.FixedSizeList;
    return new Field(
        field.getName(),
        field.getFieldType(),
        field.getChildren().stream()
            .map(Disguises::withoutNullItems)
            .map(child -> isVector ? required(child) : child)
            .toList());
  }

  /** Other encodings have other bugs, and Lance rewrites the text of a JSON column. */
  private static boolean isInstruction(String key, String value) {
    if (key.equals("ARROW:extension:name")) {
      return value.equals("arrow.json") || value.startsWith("lance.");
    }
    return (key.startsWith("lance-") || key.equals("packed"))
        && !key.equals(TableSchema.BLOB)
        && !key.equals(TableSchema.COMPRESSION);
  }

  private static Field required(Field item) {
    return new Field(item.getName(), FieldType.notNullable(item.getType()), item.getChildren());
  }

  private static Field with(Field field, ArrowType type, Map<String, String> metadata) {
    return new Field(
        field.getName(),
        new FieldType(field.isNullable(), type, field.getDictionary(), metadata),
        field.getChildren());
  }
}
