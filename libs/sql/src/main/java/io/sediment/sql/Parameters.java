package io.sediment.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import io.sediment.schemas.log.ErrorCode;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values of one query's placeholders. They enter its syntax tree as constants, so that the
 * planner can hand them to a scan, and never pass through its text.
 */
final class Parameters {
  private static final int MAX_VALUES = 50_000;

  private final Map<String, JsonNode> values = new LinkedHashMap<>();
  private final Set<String> used = new HashSet<>();
  private int constants;

  /**
   * @param given an array for {@code ?} and {@code $1}, an object for {@code $name}, or null
   */
  Parameters(@Nullable JsonNode given) {
    if (given == null || given.isNull()) {
      return;
    }
    if (!given.isContainerNode()) {
      throw DataException.invalid("The parameters must be a list, or an object of named values.");
    }
    if (given.isArray()) {
      given.forEach(value -> values.put(String.valueOf(values.size() + 1), value));
    } else {
      given.properties().forEach(named -> values.put(named.getKey(), named.getValue()));
    }
  }

  ObjectNode expressionFor(String placeholder) {
    JsonNode value = values.get(placeholder);
    if (value == null) {
      throw DataException.invalid(
          "The parameter $%s has no value.%s",
          placeholder,
          values.isEmpty()
              ? " Send it with the query."
              : Suggestions.nearest(placeholder, values.keySet()));
    }
    used.add(placeholder);
    return expression(value);
  }

  void requireAllUsed() {
    for (String name : values.keySet()) {
      if (!used.contains(name)) {
        throw DataException.invalid(
            "The query has no parameter $%s. Use that value, or leave it out.", name);
      }
    }
  }

  private ObjectNode expression(JsonNode value) {
    if (++constants > MAX_VALUES) {
      throw DataException.of(
          ErrorCode.TOO_LARGE,
          "The parameters hold more than %d values. Write them to a table, and join it.",
          MAX_VALUES);
    }
    if (value.isArray()) {
      ObjectNode list = Syntax.call("list_value");
      value.forEach(item -> Syntax.addArgument(list, "", expression(item)));
      return list;
    }
    if (value.isObject()) {
      ObjectNode struct = Syntax.call("struct_pack");
      value
          .properties()
          .forEach(
              field -> Syntax.addArgument(struct, field.getKey(), expression(field.getValue())));
      return struct;
    }
    if (value.isFloatingPointNumber()) {
      return floatingPoint(value.asDouble());
    }
    if (value.isNumber()) {
      return Syntax.literal("INTEGER", value.asText());
    }
    if (value.isBoolean()) {
      return Syntax.literal("BOOLEAN", value.asText());
    }
    return value.isNull() ? Syntax.literal("NULL_LITERAL", "") : text(value.asText());
  }

  /** A literal would end at its first NUL. */
  private static ObjectNode text(String value) {
    if (!value.contains("\0")) {
      return Syntax.literal("STRING", value);
    }
    ObjectNode bytes = Syntax.call("unhex");
    Syntax.addArgument(bytes, "", text(HexFormat.of().formatHex(value.getBytes(UTF_8))));
    ObjectNode text = Syntax.call("decode");
    Syntax.addArgument(text, "", bytes);
    return text;
  }

  /** With no exponent it would be a DECIMAL, which does not always convert back to that double. */
  private static ObjectNode floatingPoint(double value) {
    if (!Double.isFinite(value)) {
      throw DataException.invalid(
          "A parameter is not a finite number. Send it as text, such as 'inf' or 'nan'.");
    }
    String text = Double.toString(value);
    return Syntax.literal("NUMERIC", text.contains("E") ? text : text + "E0");
  }
}
