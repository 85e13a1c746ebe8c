package io.sediment.rows;

import com.google.common.base.Suppliers;
import io.sediment.rows.Cast.Origins;
import io.sediment.rrd.Sorbet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Works out the cast between two plain shapes, or refuses it. */
final class Casts {
  private Casts() {}

  /** The path names the column for people, and is empty for a whole batch. */
  static Cast between(Shape from, Shape to, String path) {
    if (from.layout() == Layout.NULL && to.layout() != Layout.NULL) {
      return nulls(to, path);
    }
    Cast values = values(from, to, path);
    if (values == null) {
      throw DataException.invalid(
          "Column '%s' is %s, which does not fit %s. Cast it before you send it.",
          path, Sorbet.describe(from.field()), Sorbet.describe(to.field()));
    }
    if (to.field().isNullable()) {
      return values;
    }
    return (array, origins, scope) -> {
      if (!array.hasNulls()) {
        return values.apply(array, origins, scope);
      }
      for (int i = 0; i < array.length(); i++) {
        if (array.isNull(i)) {
          origins.refuse(i, path, "is null, but it is not nullable. Give it a value.");
        }
      }
      // Lance refuses even the nulls that lie under another null.
      Array cast = values.apply(array, origins, scope);
      return new Array(to, cast.length(), null, cast.buffers(), cast.children());
    };
  }

  /** Takes only the length from its source. */
  private static Cast nulls(Shape to, String path) {
    Cast check = between(to, to, path);
    return (array, origins, scope) -> {
      ArrayBuilder nulls = new ArrayBuilder(to, scope);
      nulls.appendNulls(array.length());
      return check.apply(nulls.build(), origins, scope);
    };
  }

  private static @Nullable Cast values(Shape from, Shape to, String path) {
    if (kind(from) != kind(to)) {
      return Widenings.between(from, to, path);
    }
    return switch (kind(to)) {
      case Struct -> struct(from, to, path);
      case Union -> union(from, to, path);
      case Map -> list(from, to, entries(from.child(), to.child(), path), path);
      case List -> list(from, to, between(from.child(), to.child(), path + "[]"), path);
      case Utf8, Binary -> relayout(from, to, path);
      default -> from.type().equals(to.type()) ? shared(to) : Widenings.between(from, to, path);
    };
  }

  /** Types of one kind hold the same values in different layouts. */
  private static ArrowType.ArrowTypeID kind(Shape shape) {
    return switch (shape.type().getTypeID()) {
      case LargeUtf8 -> ArrowType.ArrowTypeID.Utf8;
      case LargeBinary, FixedSizeBinary -> ArrowType.ArrowTypeID.Binary;
      case LargeList, FixedSizeList -> ArrowType.ArrowTypeID.List;
      default -> shape.type().getTypeID();
    };
  }

  static Cast shared(Shape to) {
    return (array, origins, scope) -> withChildren(to, array, array.children());
  }

  private static Array withChildren(Shape to, Array array, List<Array> children) {
    return new Array(to, array.length(), array.validity(), array.buffers(), children);
  }

  private static Cast struct(Shape from, Shape to, String path) {
    String prefix = path.isEmpty() ? "" : path + ".";
    List<String> known = to.children().stream().map(Shape::name).toList();
    Set<String> wanted = new HashSet<>(known);
    Map<String, Integer> positions = new HashMap<>();
    for (Shape child : from.children()) {
      String name = child.name();
      if (!wanted.contains(name)) {
        throw DataException.invalid(
            "The table has no column '%s'.%s", prefix + name, Suggestions.nearest(name, known));
      }
      if (positions.put(name, positions.size()) != null) {
        throw DataException.invalid("Column '%s' is given twice. Leave one out.", prefix + name);
      }
    }
    List<Cast> members = new ArrayList<>();
    for (Shape child : to.children()) {
      Integer position = positions.get(child.name());
      if (position == null && !child.field().isNullable()) {
        throw DataException.invalid(
            "Column '%s' is missing, and it is not nullable. Add it.", prefix + child.name());
      }
      members.add(
          position == null
              ? nulls(child, prefix + child.name())
              : member(from, position, child, prefix + child.name()));
    }
    return struct(to, members);
  }

  /** Writers differ in what they call a map's key and value. */
  private static Cast entries(Shape from, Shape to, String path) {
    return struct(
        to,
        List.of(
            member(from, 0, to.children().get(0), path + ".key"),
            member(from, 1, to.children().get(1), path + ".value")));
  }

  /** A cast from a whole struct to one of its fields. */
  private static Cast member(Shape struct, int position, Shape to, String path) {
    Cast cast = between(struct.children().get(position), to, path);
    return (array, origins, scope) -> cast.apply(array.children().get(position), origins, scope);
  }

  private static Cast struct(Shape to, List<Cast> members) {
    return (array, origins, scope) -> {
      Origins inner = origins.without(array);
      return withChildren(
          to, array, members.stream().map(member -> member.apply(array, inner, scope)).toList());
    };
  }

  private static @Nullable Cast union(Shape from, Shape to, String path) {
    List<String> names = to.children().stream().map(Shape::name).toList();
    if (!from.children().stream().map(Shape::name).toList().equals(names)) {
      return null;
    }
    List<Cast> members =
        IntStream.range(0, names.size())
            .mapToObj(i -> member(from, i, to.children().get(i), path + "." + names.get(i)))
            .toList();
    return (array, origins, scope) -> {
      List<Array> children = new ArrayList<>();
      for (Cast member : members) {
        children.add(member.apply(array, ofMember(array, children.size(), origins), scope));
      }
      return withChildren(to, array, children);
    };
  }

  private static Origins ofMember(Array union, int member, Origins origins) {
    Supplier<Map<Integer, Long>> rows =
        Suppliers.memoize(
            () ->
                IntStream.range(0, union.length())
                    .filter(i -> union.member(i) == member)
                    .boxed()
                    .collect(Collectors.toMap(union::positionInMember, origins::rowOf, Math::max)));
    return i -> rows.get().getOrDefault(i, Origins.NO_ROW);
  }

  private static @Nullable Cast list(Shape from, Shape to, Cast items, String path) {
    Field sameItems = Shape.retyped(to.field(), to.type(), from.field().getChildren());
    Cast relayout = relayout(from, Shape.of(sameItems), path);
    if (relayout == null) {
      return null;
    }
    return (array, origins, scope) -> {
      Array lists = relayout.apply(array, origins, scope);
      Origins inner = ofItems(lists, origins.without(lists));
      return withChildren(to, lists, List.of(items.apply(lists.child(), inner, scope)));
    };
  }

  private static Origins ofItems(Array lists, Origins origins) {
    return item -> {
      int list = Integers.first(0, lists.length(), i -> lists.offset(i + 1) > item);
      return list == lists.length() || item < lists.offset(0)
          ? Origins.NO_ROW
          : origins.rowOf(list);
    };
  }

  /** Changes how the bytes or items of each value are delimited. */
  private static @Nullable Cast relayout(Shape from, Shape to, String path) {
    if (from.layout() == to.layout() && from.width() == to.width()) {
      return shared(to);
    }
    boolean fixed = !to.layout().hasOffsets();
    if (fixed && !from.layout().hasOffsets()) {
      return null;
    }
    return (array, origins, scope) -> {
      for (int i = 0; fixed && i < array.length(); i++) {
        if (array.size(i) != to.width() && !array.isNull(i)) {
          origins.refuse(
              i, path, "has length %d, but it must have %d.".formatted(array.size(i), to.width()));
        }
      }
      return ArrayBuilder.copy(array, 0, array.length(), to, scope);
    };
  }
}
