package io.sediment.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.sediment.rows.Conform;
import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;
import org.lance.schema.LanceField;

/**
 * A table's columns. Lance knows each field by an id, which data files carry in place of a name;
 * users see neither the ids nor our own marks.
 */
public final class TableSchema {
  public static final String KEY = "rerun:is_table_index";
  public static final String BLOB = "lance-encoding:blob";
  public static final String COMPRESSION = "lance-encoding:compression";

  private static final String ID = "lance:field_id";
  private static final String INDEX = "sediment:index";

  /** With ids and marks. */
  private final Schema stored;

  private final String fileFormat;
  private final Schema arrow;
  private final Map<String, Field> storedByName = new LinkedHashMap<>();
  private final Map<String, Field> byName = new LinkedHashMap<>();
  private final List<String> key;

  private TableSchema(Schema stored, String fileFormat) {
    this.stored = stored;
    this.fileFormat = fileFormat;
    this.arrow =
        new Schema(
            stored.getFields().stream().map(TableSchema::unmarked).toList(),
            stored.getCustomMetadata());
    stored.getFields().forEach(field -> storedByName.put(field.getName(), field));
    arrow.getFields().forEach(field -> byName.put(field.getName(), field));
    key = names().stream().filter(name -> isSet(field(name), KEY)).toList();
  }

  /** For a new table. The key is the named columns, or else those that the schema marks. */
  public static TableSchema define(Schema wanted, List<String> key) {
    Schema plain = Conform.plain(wanted);
    if (plain.getFields().isEmpty()) {
      throw DataException.invalid("A table needs at least one column.");
    }
    var empty = new TableSchema(new Schema(List.of(), plain.getCustomMetadata()), "2.1");
    TableSchema schema = empty.with(plain.getFields(), 0);
    if (!key.isEmpty()) {
      schema.select(key);
      schema =
          schema.edit(field -> marked(field, KEY, key.contains(field.getName()) ? "true" : null));
    }
    schema.key.stream().map(schema::field).forEach(ColumnRules::checkKey);
    return schema;
  }

  static TableSchema of(Dataset dataset) {
    Schema schema = dataset.getSchema();
    return new TableSchema(
        new Schema(
            withIds(schema.getFields(), dataset.getLanceSchema().fields()),
            schema.getCustomMetadata()),
        dataset.getLanceFileFormatVersion());
  }

  public Schema arrow() {
    return arrow;
  }

  public List<String> names() {
    return List.copyOf(byName.keySet());
  }

  /** Empty if the table has none. */
  public List<String> key() {
    return key;
  }

  public List<String> requireKey() {
    if (key.isEmpty()) {
      throw DataException.invalid(
          "The table has no key. Give one when creating it, or mark a field with %s.", KEY);
    }
    key.stream().map(this::field).forEach(ColumnRules::checkKey);
    return key;
  }

  /** A table from elsewhere may have marked a column that cannot be a key. */
  boolean hasUsableKey() {
    return !key.isEmpty() && key.stream().map(this::field).allMatch(ColumnRules::canBeKey);
  }

  public Field field(String name) {
    Field field = byName.get(name);
    if (field == null) {
      throw DataException.invalid(
          "The table has no column '%s'.%s", name, Suggestions.nearest(name, byName.keySet()));
    }
    return field;
  }

  public Schema select(List<String> names) {
    var seen = new HashSet<String>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw DataException.invalid("Column '%s' was named twice.", name);
      }
    }
    return new Schema(names.stream().map(this::field).toList(), arrow.getCustomMetadata());
  }

  public boolean isBlob(String name) {
    return isSet(field(name), BLOB);
  }

  /** The indexes that the table should have: those asked for, and a BTree on the key. */
  public Map<String, IndexKind> indexes() {
    var indexes = new LinkedHashMap<String, IndexKind>();
    storedByName.forEach(
        (name, field) -> {
          String asked = field.getMetadata().get(INDEX);
          if (asked != null) {
            indexes.put(name, IndexKind.valueOf(asked));
          } else if (key.contains(name) && ColumnRules.isIndexable(field)) {
            indexes.put(name, IndexKind.BTREE);
          }
        });
    return indexes;
  }

  /** Equal for two schemas if files written for one fit the other. */
  String fingerprint() {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    stored.getFields().forEach(field -> hasher.putUnencodedChars(field + "/" + ids(field)));
    return hasher.hash().toString();
  }

  String fileFormat() {
    return fileFormat;
  }

  Schema forLance() {
    return new Schema(forLance(names()).getFields(), stored.getCustomMetadata());
  }

  Schema forLance(List<String> names) {
    return new Schema(names.stream().map(this::stored).map(Disguises::withoutNullItems).toList());
  }

  int id(String name) {
    return ids(stored(name)).get(0);
  }

  /** The ids of these columns and of the fields nested in them. */
  Set<Integer> ids(List<String> names) {
    return names.stream().flatMap(name -> ids(stored(name)).stream()).collect(Collectors.toSet());
  }

  /** Appends columns, numbered from an id that no file of the table uses. */
  TableSchema with(List<Field> added, int firstId) {
    var fields = new ArrayList<>(stored.getFields());
    var next = new AtomicInteger(firstId);
    added.forEach(ColumnRules::check);
    added.forEach(field -> fields.add(numbered(unmarked(field), next)));
    ColumnRules.checkNames(fields);
    return replace(fields);
  }

  TableSchema without(String name) {
    Field dropped = stored(name);
    if (key.contains(name) || byName.size() == 1) {
      throw DataException.invalid(
          "Column '%s' is the table's %s, so it cannot be dropped.",
          name, key.contains(name) ? "key" : "only one");
    }
    return replace(stored.getFields().stream().filter(field -> !field.equals(dropped)).toList());
  }

  TableSchema renamed(String name, String newName) {
    Field old = stored(name);
    TableSchema next =
        edit(f -> f.equals(old) ? new Field(newName, f.getFieldType(), f.getChildren()) : f);
    ColumnRules.checkNames(next.stored.getFields());
    return next;
  }

  TableSchema indexed(String name, @Nullable IndexKind kind) {
    Field old = stored(name);
    if (kind == null && !old.getMetadata().containsKey(INDEX)) {
      throw DataException.of(
          ErrorCode.NOT_FOUND,
          key.contains(name) ? "The index on the key '%s' stays." : "Column '%s' has no index.",
          name);
    }
    if (!ColumnRules.isIndexable(old)) {
      throw DataException.invalid(
          "Column '%s' is %s. An index needs numbers, text, booleans, dates or timestamps.",
          name, Sorbet.describe(old));
    }
    if (kind == IndexKind.BITMAP && !ColumnRules.suitsBitmap(old)) {
      throw DataException.invalid(
          "Column '%s' is %s, which a bitmap cannot index. Ask for a btree.",
          name, Sorbet.describe(old));
    }
    return edit(f -> f.equals(old) ? marked(f, INDEX, kind == null ? null : kind.name()) : f);
  }

  private Field stored(String name) {
    return requireNonNull(storedByName.get(field(name).getName()));
  }

  private TableSchema edit(UnaryOperator<Field> change) {
    return replace(stored.getFields().stream().map(change).toList());
  }

  private TableSchema replace(List<Field> fields) {
    return new TableSchema(new Schema(fields, stored.getCustomMetadata()), fileFormat);
  }

  private static boolean isSet(Field field, String flag) {
    return Boolean.parseBoolean(field.getMetadata().get(flag));
  }

  private static List<Integer> ids(Field field) {
    var ids = new ArrayList<Integer>();
    Optional.ofNullable(field.getMetadata().get(ID)).map(Integer::valueOf).ifPresent(ids::add);
    field.getChildren().forEach(child -> ids.addAll(ids(child)));
    return ids;
  }

  /** To Lance, the items of a fixed-size list are part of its type, and have no field. */
  private static List<Field> withIds(List<Field> fields, List<LanceField> known) {
    if (known.isEmpty()) {
      return fields;
    }
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                withChildren(
                    marked(fields.get(i), ID, "" + known.get(i).getId()),
                    withIds(fields.get(i).getChildren(), known.get(i).getChildren())))
        .toList();
  }

  private static Field numbered(Field field, AtomicInteger next) {
    Field parent = marked(Disguises.put(field), ID, "" + next.getAndIncrement());
    return field.getType() instanceof ArrowType.FixedSizeList
        ? parent
        : withChildren(
            parent, field.getChildren().stream().map(child -> numbered(child, next)).toList());
  }

  private static Field unmarked(Field field) {
    return withChildren(
        marked(marked(Disguises.remove(field), ID, null), INDEX, null),
        field.getChildren().stream().map(TableSchema::unmarked).toList());
  }

  private static Field withChildren(Field field, List<Field> children) {
    return new Field(field.getName(), field.getFieldType(), children);
  }

  private static Field marked(Field field, String mark, @Nullable String value) {
    var metadata = new HashMap<>(field.getMetadata());
    metadata.compute(mark, (name, old) -> value);
    return new Field(
        field.getName(),
        new FieldType(field.isNullable(), field.getType(), field.getDictionary(), metadata),
        field.getChildren());
  }
}
