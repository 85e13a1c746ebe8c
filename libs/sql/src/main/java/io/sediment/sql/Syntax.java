package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Optional;

/** Builds and reads nodes of DuckDB's syntax tree, in the form of {@code json_serialize_sql}. */
final class Syntax {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Syntax() {}

  static ObjectNode literal(String kind, String text) {
    ObjectNode node = expression("CONSTANT", "VALUE_CONSTANT");
    node.putObject("literal").put("kind", kind).put("text", text);
    return node;
  }

  static ObjectNode call(String function) {
    ObjectNode node = expression("FUNCTION", "FUNCTION").put("function_name", function);
    node.putObject("qualified_name").putArray("path").add(function);
    node.putObject("order_bys").put("type", "ORDER_MODIFIER");
    node.putArray("arguments");
    return node;
  }

  /** An empty name makes it positional. */
  static void addArgument(ObjectNode call, String name, ObjectNode value) {
    call.withArrayProperty("arguments")
        .addObject()
        .put("name", name)
        .set("expression", value.put("alias", name));
  }

  /** A statement that selects this, from nothing. */
  static ObjectNode select(ObjectNode expression) {
    ObjectNode tree = NODES.objectNode();
    ObjectNode node = tree.putArray("statements").addObject().putObject("node");
    node.put("type", "SELECT_NODE").put("aggregate_handling", "STANDARD_HANDLING");
    node.putObject("cte_map");
    node.putObject("from_table").put("type", "EMPTY");
    node.putArray("select_list").add(expression.put("alias", ""));
    return tree;
  }

  /** The value of a plain literal, or of a list of them. */
  static Optional<JsonNode> valueOf(JsonNode expression) {
    if (expression.path("function_name").asText().equals("list_value")) {
      ArrayNode items = NODES.arrayNode();
      JsonNode arguments = expression.path("arguments");
      arguments.forEach(item -> valueOf(item.path("expression")).ifPresent(items::add));
      return items.size() == arguments.size() ? Optional.of(items) : Optional.empty();
    }
    String text = expression.path("literal").path("text").asText();
    return switch (expression.path("literal").path("kind").asText()) {
      case "STRING" -> Optional.of(NODES.textNode(text));
      case "INTEGER" -> Optional.ofNullable(Longs.tryParse(text)).map(NODES::numberNode);
      case "BOOLEAN" -> Optional.of(NODES.booleanNode(Boolean.parseBoolean(text)));
      case "NULL_LITERAL" -> Optional.of(NODES.nullNode());
      default -> Optional.empty();
    };
  }

  /** Turns a table or a function call in FROM into another table, under the same alias. */
  static void redirect(ObjectNode from, String table, String defaultAlias) {
    if (from.path("alias").asText().isEmpty()) {
      from.put("alias", defaultAlias);
    }
    from.retain("alias", "sample", "column_name_alias");
    from.put("type", "BASE_TABLE").put("table_name", table);
    from.putObject("qualified_name").putArray("path").add(table);
  }

  static List<String> qualifiedName(JsonNode node) {
    return node.path("qualified_name").path("path").valueStream().map(JsonNode::asText).toList();
  }

  static String quoted(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  private static ObjectNode expression(String kind, String type) {
    return NODES.objectNode().put("class", kind).put("type", type);
  }
}
