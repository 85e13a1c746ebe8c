package io.sediment.sql;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Field;

/** Tells apart columns that have one name. */
final class Names {
  private Names() {}

  /**
   * A source's columns, or a struct's fields. SQL ignores case, so of {@code A} and {@code a}
   * neither keeps its name: a query for one must not quietly get the other.
   */
  static List<Field> forSql(List<Field> fields) {
    List<String> names = fields.stream().map(Field::getName).toList();
    Multiset<String> folded = HashMultiset.create(names.stream().map(Ascii::toLowerCase).toList());
    List<String> distinct =
        numbered(names, name -> name.isEmpty() || folded.count(Ascii.toLowerCase(name)) > 1);
    return Streams.zip(
            fields.stream(),
            distinct.stream(),
            (field, name) -> new Field(name, field.getFieldType(), forSql(field.getChildren())))
        .toList();
  }

  /** A result's columns, of which a JSON object or a table could not hold two alike. */
  static List<Field> forResult(List<Field> fields, List<String> names) {
    Set<String> seen = new HashSet<>();
    return Streams.zip(
            fields.stream(),
            numbered(names, name -> !seen.add(name)).stream(),
            (field, name) -> new Field(name, field.getFieldType(), field.getChildren()))
        .toList();
  }

  private static List<String> numbered(List<String> names, Predicate<String> needsNumber) {
    Set<String> taken = new HashSet<>(names.stream().map(Ascii::toLowerCase).toList());
    List<String> result = new ArrayList<>();
    for (String name : names) {
      String chosen = name;
      if (needsNumber.test(name)) {
        int number = 1;
        do {
          chosen = name + "_" + number++;
        } while (!taken.add(Ascii.toLowerCase(chosen)));
      }
      result.add(chosen);
    }
    return result;
  }
}
