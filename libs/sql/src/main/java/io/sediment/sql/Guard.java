package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.sql.Reference.Argument;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Walks a syntax tree, refuses what is not a plain read, and takes every table and table function
 * away from DuckDB's own catalog. A locked database alone would still show its settings, and let
 * {@code arrow_scan} read any address.
 */
final class Guard {
  /** DuckDB's table functions that only compute from their arguments. */
  static final Set<String> GENERATORS =
      Set.of("generate_series", "json_each", "json_tree", "range", "unnest");

  private static final int MAX_REFERENCES = 256;

  private static final Set<String> READS =
      Set.of("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");

  /** They show the database's state, plan other SQL, sleep, or trust bytes as internal state. */
  private static final Pattern FORBIDDEN =
      Pattern.compile(
          "__internal.*|pg_.*|current_(setting|query.*|connection_id)|getvariable|get_block_size"
              + "|json_serialize_plan|write_log|sleep_ms|combine.*|finalize|to_aggregate_state");

  private final Parameters parameters;
  private final Function<ObjectNode, String> selecting;
  private final List<Reference> references = new ArrayList<>();

  /** A common table expression that is in scope. */
  private static final class Definition {
    private final ObjectNode node;
    private int uses;

    Definition(ObjectNode node) {
      this.node = node;
    }

    /** A source is a stream, so a definition that is used again must keep its rows. */
    void use() {
      if (++uses > 1) {
        node.put("materialized", "CTE_MATERIALIZE_ALWAYS");
      }
    }
  }

  private Guard(Parameters parameters, Function<ObjectNode, String> selecting) {
    this.parameters = parameters;
    this.selecting = selecting;
  }

  /**
   * Puts the parameters' values and the references' stand-ins into the tree.
   *
   * @param selecting writes the SELECT of an expression
   */
  static List<Reference> admit(
      ObjectNode tree, Parameters parameters, Function<ObjectNode, String> selecting) {
    Guard guard = new Guard(parameters, selecting);
    guard.visit(tree, Map.of());
    return guard.references;
  }

  static DataException notOneSelect() {
    return DataException.invalid(
        "The query must be one SELECT statement, which changes nothing. A PIVOT must list its"
            + " values, as in ON kind IN ('a', 'b').");
  }

  private void visit(JsonNode json, Map<String, Definition> scope) {
    if (!(json instanceof ObjectNode node)) {
      json.forEach(child -> visit(child, scope));
    } else if (node.has("cte_map")) {
      query(node, scope);
    } else if (node.has("class")) {
      expression(node, scope);
    } else {
      switch (node.path("type").asText()) {
        case "BASE_TABLE" -> table(node, scope);
        case "TABLE_FUNCTION" -> call(node, scope);
        case "SHOW_REF" -> description(node, scope);
        default -> node.forEach(child -> visit(child, scope));
      }
    }
  }

  /**
   * A definition is seen by those after it and by the body, and by itself only in the second half
   * of a recursive union. To grant more than DuckDB does would let a name through to its catalog.
   */
  private void query(ObjectNode node, Map<String, Definition> outer) {
    if (!READS.contains(node.path("type").asText())) {
      throw notOneSelect();
    }
    Map<String, Definition> scope = new HashMap<>(outer);
    for (JsonNode entry : node.path("cte_map").path("map")) {
      ObjectNode definition = (ObjectNode) entry.get("value");
      visit(definition, scope);
      scope.put(Ascii.toLowerCase(entry.path("key").asText()), new Definition(definition));
    }
    for (Map.Entry<String, JsonNode> part : node.properties()) {
      if (part.getKey().equals("right") && node.has("cte_name")) {
        Map<String, Definition> withItself = new HashMap<>(scope);
        withItself.put(
            Ascii.toLowerCase(node.path("cte_name").asText()), new Definition(node.objectNode()));
        visit(part.getValue(), withItself);
      } else if (!part.getKey().equals("cte_map")) {
        visit(part.getValue(), scope);
      }
    }
  }

  private void expression(ObjectNode node, Map<String, Definition> scope) {
    if (node.path("class").asText().equals("PARAMETER")) {
      ObjectNode value = parameters.expressionFor(node.path("identifier").asText());
      node.retain("alias").setAll(value);
      return;
    }
    String function = Ascii.toLowerCase(node.path("function_name").asText());
    if (FORBIDDEN.matcher(function).matches()) {
      throw DataException.invalid("The function '%s' is not allowed in a query.", function);
    }
    node.forEach(child -> visit(child, scope));
  }

  private void table(ObjectNode node, Map<String, Definition> scope) {
    List<String> path = Syntax.qualifiedName(node);
    JsonNode at = node.path("at_clause");
    Definition definition = scope.get(Ascii.toLowerCase(path.get(0)));
    if (definition != null && path.size() == 1 && !at.isObject()) {
      definition.use();
      return;
    }
    List<Argument> arguments =
        at.isObject() ? List.of(argument(at.path("unit"), at.path("expr"))) : List.of();
    standIn(node, String.join(".", path), false, arguments, path.get(path.size() - 1));
  }

  private void call(ObjectNode node, Map<String, Definition> scope) {
    JsonNode function = node.path("function");
    String name = Ascii.toLowerCase(String.join(".", Syntax.qualifiedName(function)));
    if (GENERATORS.contains(name)) {
      node.forEach(child -> visit(child, scope));
      return;
    }
    if (node.path("with_ordinality").asText().equals("WITH_ORDINALITY")) {
      throw DataException.invalid(
          "%s() cannot have WITH ORDINALITY. Use row_number() OVER () instead.", name);
    }
    List<Argument> arguments = new ArrayList<>();
    for (JsonNode given : function.path("arguments")) {
      arguments.add(argument(given.path("name"), given.path("expression")));
    }
    standIn(node, name, true, arguments, name);
  }

  private void description(ObjectNode node, Map<String, Definition> scope) {
    if (!node.path("query").isObject()) {
      throw DataException.invalid(
          "A query cannot list tables or settings. To see columns, use DESCRIBE FROM name.");
    }
    node.forEach(child -> visit(child, scope));
  }

  private Argument argument(JsonNode given, JsonNode expression) {
    List<String> classes = expression.findValuesAsText("class");
    if (classes.contains("SUBQUERY") || classes.contains("STAR")) {
      throw DataException.invalid(
          "An argument or AT clause cannot hold a subquery. Pass its result as a parameter.");
    }
    visit(expression, Map.of());
    String name = Ascii.toLowerCase(given.asText());
    Optional<JsonNode> literal =
        name.equals(Reference.TIMESTAMP) ? Optional.empty() : Syntax.valueOf(expression);
    return literal.isPresent()
        ? new Argument(name, literal.get(), "")
        : new Argument(name, null, selecting.apply((ObjectNode) expression));
  }

  private void standIn(
      ObjectNode node, String name, boolean isCall, List<Argument> arguments, String alias) {
    if (references.size() == MAX_REFERENCES) {
      throw DataException.of(
          ErrorCode.TOO_LARGE,
          "The query mentions tables and datasets more than %d times. Split it.",
          MAX_REFERENCES);
    }
    String standIn = Query.standIn(references.size());
    references.add(new Reference(name, isCall, standIn, arguments));
    Syntax.redirect(node, standIn, alias);
  }
}
