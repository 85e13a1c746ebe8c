package io.sediment.datasets;

import com.google.common.hash.Hashing;
import io.sediment.rrd.Ipc;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.ColumnId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The columns of datasets: how the log names them, and when two are one. */
public final class Columns {
  private Columns() {}

  public static ColumnDefined define(Field field) {
    byte[] arrow = Ipc.writeSchema(new Schema(List.of(field)));
    byte[] id = Arrays.copyOf(Hashing.sha256().hashBytes(arrow).asBytes(), 16);
    return new ColumnDefined(new ColumnId(id), field.getName(), ByteBuffer.wrap(arrow));
  }

  public static Field field(ColumnDefined column) {
    return Ipc.readSchema(column.getArrow().duplicate()).getFields().get(0);
  }

  /** Merges columns by name, and puts them in Rerun's order. */
  public static Schema union(Iterable<Field> columns) {
    var merged = new HashMap<String, Field>();
    columns.forEach(column -> merged.merge(column.getName(), column, Columns::merge));
    return new Schema(merged.values().stream().sorted(Sorbet.COLUMN_ORDER).toList());
  }

  /**
   * Finds the type to which Rerun's client can widen both columns. Columns that merge in pairs also
   * merge all together, in any order.
   *
   * @throws ColumnConflictException if there is none
   */
  public static Field merge(Field known, Field added) {
    if (known.equals(added)) {
      return known;
    }
    Field merged = widen(known, added);
    // The client cannot widen any part of a column that has a union somewhere in it.
    if (merged == null || (hasUnion(merged) && !known.getChildren().equals(added.getChildren()))) {
      String inDataset = Sorbet.describe(known);
      String inLayer = Sorbet.describe(added);
      throw new ColumnConflictException(
          inDataset,
          inLayer.equals(inDataset) ? "differs in the nullability or names of its parts" : inLayer);
    }
    return merged;
  }

  private static @Nullable Field widen(Field known, Field added) {
    Field typed = known.getType() instanceof ArrowType.Null ? added : known;
    boolean oneIsNull =
        known.getType() instanceof ArrowType.Null || added.getType() instanceof ArrowType.Null;
    List<Field> children = oneIsNull ? typed.getChildren() : widenChildren(known, added);
    if (children == null) {
      return null;
    }
    boolean nullable = oneIsNull || known.isNullable() || added.isNullable();
    var type =
        new FieldType(nullable, typed.getType(), typed.getDictionary(), metadata(known, added));
    return new Field(known.getName(), type, children);
  }

  private static @Nullable List<Field> widenChildren(Field known, Field added) {
    ArrowType type = known.getType();
    if (!type.equals(added.getType())
        || !Objects.equals(known.getDictionary(), added.getDictionary())) {
      return null;
    }
    boolean widens =
        known.getDictionary() == null
            && (type instanceof ArrowType.Struct
                || type instanceof ArrowType.List
                || type instanceof ArrowType.LargeList);
    if (!widens) {
      return known.getChildren().equals(added.getChildren()) ? known.getChildren() : null;
    }
    if (type instanceof ArrowType.Struct) {
      return widenMembers(known.getChildren(), added.getChildren());
    }
    Field item = widen(known.getChildren().get(0), added.getChildren().get(0));
    return item == null ? null : List.of(item);
  }

  private static @Nullable List<Field> widenMembers(List<Field> known, List<Field> added) {
    var unmatched = new LinkedHashMap<String, Field>();
    added.forEach(member -> unmatched.put(member.getName(), member));
    var members = new ArrayList<Field>();
    for (Field member : known) {
      Field other = unmatched.remove(member.getName());
      Field widened = other == null ? nullable(member) : widen(member, other);
      if (widened == null) {
        return null;
      }
      members.add(widened);
    }
    unmatched.values().forEach(member -> members.add(nullable(member)));
    return members;
  }

  private static Field nullable(Field field) {
    var type = new FieldType(true, field.getType(), field.getDictionary(), field.getMetadata());
    return new Field(field.getName(), type, field.getChildren());
  }

  private static Map<String, String> metadata(Field known, Field added) {
    var merged = new HashMap<>(known.getMetadata());
    added
        .getMetadata()
        .forEach(
            (key, value) -> {
              String other = merged.put(key, value);
              if (other != null && !other.equals(value)) {
                throw new ColumnConflictException(key + " = " + other, value);
              }
            });
    // Clients hide an empty column, so one empty layer must not hide the values of another.
    if (!Sorbet.flag(known, Sorbet.IS_EMPTY) || !Sorbet.flag(added, Sorbet.IS_EMPTY)) {
      merged.remove(Sorbet.IS_EMPTY);
    }
    return merged;
  }

  private static boolean hasUnion(Field field) {
    return field.getType() instanceof ArrowType.Union
        || field.getChildren().stream().anyMatch(Columns::hasUnion);
  }
}
