package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.sediment.sql.Condition.Operator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Reads the filters that DuckDB's plan puts on one column. A filter of any shape that is not known
 * here yields no condition, which is always safe.
 */
final class Filters {
  private static final Map<String, Operator> COMPARISONS =
      Map.of(
          "COMPARE_EQUAL", Operator.IN,
          "COMPARE_NOTEQUAL", Operator.NOT_EQUAL,
          "COMPARE_LESSTHAN", Operator.LESS,
          "COMPARE_LESSTHANOREQUALTO", Operator.AT_MOST,
          "COMPARE_GREATERTHAN", Operator.GREATER,
          "COMPARE_GREATERTHANOREQUALTO", Operator.AT_LEAST);

  private final Field column;

  Filters(Field column) {
    this.column = column;
  }

  List<Condition> read(JsonNode filter) {
    return switch (filter.path("filter_type").asText()) {
      case "LEGACY_CONSTANT_COMPARISON" ->
          comparison(filter.path("comparison_type"), filter.path("constant"));
      case "LEGACY_IN_FILTER" -> oneOf(filter.path("values"));
      case "LEGACY_IS_NULL" -> List.of(condition(Operator.IS_NULL));
      case "LEGACY_IS_NOT_NULL" -> List.of(condition(Operator.IS_NOT_NULL));
      case "LEGACY_OPTIONAL_FILTER" -> read(filter.path("child_filter"));
      case "LEGACY_CONJUNCTION_AND" ->
          filter.path("child_filters").valueStream().flatMap(each -> read(each).stream()).toList();
      case "LEGACY_CONJUNCTION_OR" -> anyOf(filter.path("child_filters"));
      case "EXPRESSION_FILTER" -> expression(filter.path("expr"));
      default -> List.of();
    };
  }

  private List<Condition> expression(JsonNode expression) {
    JsonNode operands = expression.path("children");
    if (is(expression, "CONJUNCTION_AND")) {
      return operands.valueStream().flatMap(each -> expression(each).stream()).toList();
    }
    if (is(expression, "BOUND_REF")) {
      return List.of(condition(Operator.IN, true));
    }
    if (is(expression, "OPERATOR_NOT") && is(operands.path(0), "BOUND_REF")) {
      return List.of(condition(Operator.IN, false));
    }
    // Match knows which casts keep the order, by the type of the constant.
    JsonNode left = operands.path(0);
    JsonNode subject = is(left, "OPERATOR_CAST") ? left.path("children").path(0) : left;
    return is(subject, "BOUND_REF") && is(operands.path(1), "VALUE_CONSTANT")
        ? comparison(expression.path("type"), operands.path(1).path("value"))
        : List.of();
  }

  private List<Condition> comparison(JsonNode type, JsonNode constant) {
    Operator operator = COMPARISONS.get(type.asText());
    Match match = Match.of(constant, column.getType()).orElse(null);
    if (operator == null || match == null) {
      return List.of();
    }
    if (match.isExact()) {
      return List.of(condition(operator, match.low()));
    }
    Condition atLeast = condition(Operator.AT_LEAST, match.low());
    Condition atMost = condition(Operator.AT_MOST, match.high());
    return switch (operator) {
      case IN -> List.of(atLeast, atMost);
      case GREATER, AT_LEAST -> List.of(atLeast);
      case LESS, AT_MOST -> List.of(atMost);
      case NOT_EQUAL, IS_NULL, IS_NOT_NULL -> List.of();
    };
  }

  private List<Condition> oneOf(JsonNode constants) {
    List<Object> values =
        constants
            .valueStream()
            .map(constant -> Match.of(constant, column.getType()))
            .flatMap(Optional::stream)
            .filter(Match::isExact)
            .map(Match::low)
            .toList();
    return values.size() == constants.size()
        ? List.of(condition(Operator.IN, values.toArray()))
        : List.of();
  }

  private List<Condition> anyOf(JsonNode alternatives) {
    List<List<Condition>> all = alternatives.valueStream().map(this::read).toList();
    if (!all.stream().allMatch(one -> one.size() == 1 && one.get(0).operator() == Operator.IN)) {
      return List.of();
    }
    return List.of(
        condition(
            Operator.IN, all.stream().flatMap(one -> one.get(0).values().stream()).toArray()));
  }

  private Condition condition(Operator operator, Object... values) {
    return new Condition(column.getName(), operator, List.of(values));
  }

  private static boolean is(JsonNode expression, String type) {
    return expression.path("type").asText().equals(type);
  }
}
