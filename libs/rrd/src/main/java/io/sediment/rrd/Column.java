package io.sediment.rrd;

import static org.apache.arrow.vector.types.TimeUnit.NANOSECOND;

import com.github.benmanes.caffeine.cache.Interner;
import io.sediment.schemas.pack.Component;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** A field as a recording's schema shows it. Equal columns are one instance. */
final class Column {
  private static final Interner<Column> COLUMNS = Interner.newWeakInterner();
  private static final Interner<Field> TYPES = Interner.newWeakInterner();
  private static final ArrowType TIMESTAMP = new ArrowType.Timestamp(NANOSECOND, null);
  private static final Set<ArrowType> TIME_TYPES =
      Set.of(new ArrowType.Int(64, true), new ArrowType.Duration(NANOSECOND), TIMESTAMP);

  static final Column ROW_ID =
      of(
          new Field(
              "rerun.controls.RowId",
              new FieldType(
                  false,
                  new ArrowType.FixedSizeBinary(Tuid.BYTES),
                  null,
                  Map.of(
                      Sorbet.KIND,
                      "control",
                      "ARROW:extension:name",
                      "rerun.datatypes.TUID",
                      "ARROW:extension:metadata",
                      "{\"namespace\":\"row\"}")),
              null));

  private final Field field;
  private final Field type;
  private final Component component;
  private final String entityPath;
  private final int hash;

  private Column(Field field) {
    this.field = field;
    this.type =
        TYPES.intern(new Field("", FieldType.nullable(field.getType()), field.getChildren()));
    this.component = Sorbet.component(field);
    this.entityPath = Sorbet.value(field, Sorbet.ENTITY_PATH);
    this.hash = field.hashCode();
  }

  private static Column of(Field field) {
    return COLUMNS.intern(new Column(field));
  }

  /** From a migrated field of a chunk or a footer. The result has no flags that depend on data. */
  static Column of(Field stored, EntityPath entity) {
    return switch (Sorbet.kind(stored)) {
      case ROW_ID -> ROW_ID;
      case INDEX -> index(stored);
      case COMPONENT -> component(Fields.withDictionaryIds(stored, () -> 0), entity);
      case UNKNOWN ->
          throw RrdException.damaged(
              "column '%s' is of the unknown kind '%s'"
                  .formatted(stored.getName(), Sorbet.value(stored, Sorbet.KIND)));
    };
  }

  private static Column index(Field stored) {
    String name = stored.getMetadata().getOrDefault(Sorbet.INDEX_NAME, stored.getName());
    ArrowType type =
        stored.getType() instanceof ArrowType.Timestamp time && time.getUnit() == NANOSECOND
            ? TIMESTAMP
            : stored.getType();
    if (name.isEmpty() || !TIME_TYPES.contains(type) || stored.getDictionary() != null) {
      throw RrdException.damaged(
          "'%s', of type %s, cannot be a timeline".formatted(name, Sorbet.describe(stored)));
    }
    return of(
        new Field(
            name,
            new FieldType(true, type, null, Map.of(Sorbet.KIND, "index", Sorbet.INDEX_NAME, name)),
            null));
  }

  private static Column component(Field stored, EntityPath entity) {
    Component component = Sorbet.component(stored);
    if (component.getName().isEmpty()) {
      throw RrdException.damaged("a component of " + entity + " has no name");
    }
    Map<String, String> metadata = Sorbet.metadata(entity, component);
    if (component.getName().equals(Sorbet.CLEAR)) {
      metadata.put(Sorbet.IS_TOMBSTONE, "true");
    }
    List<Field> item =
        isList(stored)
            ? stored.getChildren()
            : List.of(
                new Field(
                    "item",
                    new FieldType(true, stored.getType(), stored.getDictionary()),
                    stored.getChildren()));
    return of(
        new Field(
            ColumnNames.inSchema(entity, component),
            new FieldType(true, ArrowType.List.INSTANCE, null, metadata),
            item));
  }

  /** A component that is stored as anything else is read as lists of one value. */
  static boolean isList(Field stored) {
    return stored.getType() instanceof ArrowType.List && stored.getDictionary() == null;
  }

  Column flagged(boolean isStatic, boolean isEmpty) {
    if (!Sorbet.isComponent(field) || !(isStatic || isEmpty)) {
      return this;
    }
    Map<String, String> metadata = new HashMap<>(field.getMetadata());
    if (isStatic) {
      metadata.put(Sorbet.IS_STATIC, "true");
    }
    if (isEmpty) {
      metadata.put(Sorbet.IS_EMPTY, "true");
    }
    return of(Fields.withMetadata(field, metadata));
  }

  /**
   * Refuses a later column of the same name that differs in type. Within one store Rerun's client
   * widens nothing: even a change of nullability aborts it.
   */
  void checkContinuedBy(Column later) {
    if (!entityPath.equals(later.entityPath)) {
      throw new RrdException(
          "has two different columns named '%s'. Rename one of them and record it again."
              .formatted(name()));
    }
    if (!isSameType(later)) {
      String before = Sorbet.describe(field);
      String after = Sorbet.describe(later.field);
      boolean subtle = before.equals(after);
      throw new RrdException(
          "changes the type of column '%s' from %s to %s. Rerun cannot read that; log each type under a name of its own."
              .formatted(
                  name(),
                  subtle ? field.getChildren() : before,
                  subtle ? later.field.getChildren() : after));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Types are interned.
  private boolean isSameType(Column other) {
    return type == other.type;
  }

  Field field() {
    return field;
  }

  String name() {
    return field.getName();
  }

  Component component() {
    return component;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof Column column && field.equals(column.field));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
