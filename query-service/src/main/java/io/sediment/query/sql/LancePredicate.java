package io.sediment.query.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CaseFormat;
import io.sediment.formats.duckdb.Database;
import io.sediment.sql.Condition;
import io.sediment.sql.Condition.Operator;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Writes conditions as a predicate that keeps at least the rows that satisfy them. Lance's SQL is
 * not DuckDB's: it refuses a literal of another type than its column, and it orders floats by their
 * bits, so that -0 is less than 0 and a NaN may be less than everything.
 */
final class LancePredicate {
  /** These keep it within the terms and characters that a table's scan allows. */
  private static final int MAX_CONDITIONS = 12;

  private static final int MAX_CASTS = 12;
  private static final int MAX_CHARACTERS = 300_000;

  private LancePredicate() {}

  static Optional<String> of(List<Condition> conditions, Schema schema) {
    return conditions.stream()
        .flatMap(each -> write(each, schema.findField(each.column()).getType()).stream())
        .filter(text -> text.length() <= MAX_CHARACTERS)
        .limit(MAX_CONDITIONS)
        .reduce((left, right) -> left + " AND " + right);
  }

  private static Optional<String> write(Condition condition, ArrowType type) {
    String column = '"' + condition.column().replace("\"", "\"\"") + '"';
    Operator operator = condition.operator();
    if (condition.values().isEmpty()) {
      // A blob column holds only a description of its bytes.
      return onlyIf(!(type instanceof ArrowType.LargeBinary), column + " " + operator.sql());
    }
    List<Optional<String>> literals = values(condition).map(value -> literal(value, type)).toList();
    if (literals.contains(Optional.<String>empty())
        || (literals.size() > MAX_CASTS && !isPlain(type))) {
      return Optional.empty();
    }
    String list = literals.stream().flatMap(Optional::stream).collect(joining(", "));
    if (operator == Operator.IN) {
      return Optional.of("%s IN (%s)".formatted(column, list));
    }
    String comparison = "%s %s %s".formatted(column, operator.sql(), list);
    boolean keepsNan =
        type instanceof ArrowType.FloatingPoint
            && (operator == Operator.GREATER || operator == Operator.AT_LEAST);
    return Optional.of(keepsNan ? "(%s OR isnan(%s))".formatted(comparison, column) : comparison);
  }

  /** With whichever zero keeps more rows. */
  private static Stream<Object> values(Condition condition) {
    Operator operator = condition.operator();
    return condition.values().stream()
        .flatMap(
            value -> {
              if (!(value instanceof Double real && real == 0)) {
                return Stream.of(value);
              }
              return operator == Operator.IN
                  ? Stream.of(-0.0, 0.0)
                  : Stream.of(operator == Operator.AT_LEAST ? -0.0 : 0.0);
            });
  }

  private static boolean isPlain(ArrowType type) {
    return type instanceof ArrowType.Int
        || type instanceof ArrowType.Utf8
        || type instanceof ArrowType.LargeUtf8;
  }

  private static Optional<String> literal(Object value, ArrowType type) {
    if (value instanceof String text) {
      // On its way to Lance, a NUL or a surrogate pair would become invalid UTF-8.
      return onlyIf(
          text.chars().noneMatch(unit -> unit == 0 || Character.isSurrogate((char) unit)),
          Database.literal(text));
    } else if (value instanceof Boolean || value instanceof Double) {
      return Optional.of(value.toString());
    } else if (value instanceof BigDecimal number && type instanceof ArrowType.Decimal decimal) {
      return onlyIf(
          number.precision() <= decimal.getPrecision() && decimal.getBitWidth() == 128,
          cast(
              Database.literal(number.toPlainString()),
              "Decimal128(%d, %d)".formatted(decimal.getPrecision(), decimal.getScale())));
    }
    return whole((Long) value, type);
  }

  private static Optional<String> whole(long value, ArrowType type) {
    if (value == Long.MIN_VALUE) {
      return Optional.empty(); // Without its sign it is no long.
    } else if (type instanceof ArrowType.Int ints) {
      long excess =
          value >> (ints.getIsSigned() ? ints.getBitWidth() - 1 : Math.min(ints.getBitWidth(), 63));
      return onlyIf(excess == 0 || (excess == -1 && ints.getIsSigned()), Long.toString(value));
    } else if (type instanceof ArrowType.Timestamp time) {
      String zone = time.getTimezone() == null ? "None" : "Some(\"" + time.getTimezone() + "\")";
      return Optional.of(cast(value, "Timestamp(%s, %s)".formatted(name(time.getUnit()), zone)));
    } else if (type instanceof ArrowType.Duration duration) {
      return Optional.of(cast(value, "Duration(%s)".formatted(name(duration.getUnit()))));
    }
    return Optional.of(cast(value, "Date32"));
  }

  private static String cast(Object literal, String type) {
    return "arrow_cast(%s, %s)".formatted(literal, Database.literal(type));
  }

  private static String name(TimeUnit unit) {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, unit.name());
  }

  private static Optional<String> onlyIf(boolean safe, String text) {
    return safe ? Optional.of(text) : Optional.empty();
  }
}
