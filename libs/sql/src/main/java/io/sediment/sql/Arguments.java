package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;

/** The values given to a table function, or in an {@code AT} clause. A NULL counts as left out. */
public final class Arguments {
  private final String owner;
  private final List<JsonNode> positional;
  private final Map<String, JsonNode> named;

  Arguments(String owner, List<JsonNode> positional, Map<String, JsonNode> named) {
    this.owner = owner;
    this.positional = positional;
    this.named = named;
  }

  /** Gives the positional arguments these names, in order, and refuses any other name. */
  public Arguments declared(String... names) {
    List<String> known = List.of(names);
    for (String name : named.keySet()) {
      if (!known.contains(name)) {
        throw DataException.invalid(
            "%s has no argument '%s'.%s", owner, name, Suggestions.nearest(name, known));
      }
    }
    if (positional.size() > known.size()) {
      throw DataException.invalid(
          "%s has too many arguments. It takes: %s.", owner, String.join(", ", known));
    }
    Map<String, JsonNode> all = new HashMap<>(named);
    for (int i = 0; i < positional.size(); i++) {
      if (all.put(known.get(i), positional.get(i)) != null) {
        throw givenTwice(owner, known.get(i));
      }
    }
    return new Arguments(owner, List.of(), all);
  }

  /** Whether the query mentions it, even as NULL. */
  public boolean mentions(String name) {
    return named.containsKey(name);
  }

  public String requiredText(String name) {
    return text(name)
        .orElseThrow(() -> DataException.invalid("%s needs the argument '%s'.", owner, name));
  }

  public Optional<String> text(String name) {
    return given(name).map(value -> checked(name, value, JsonNode::isTextual, "text").asText());
  }

  public Optional<Long> number(String name) {
    return given(name)
        .map(value -> checked(name, value, Arguments::isLong, "a whole number").asLong());
  }

  public boolean flag(String name) {
    return given(name)
        .map(value -> checked(name, value, JsonNode::isBoolean, "true or false").asBoolean())
        .orElse(false);
  }

  /** The time in {@code AT (TIMESTAMP => ...)}. */
  public Optional<Instant> timestamp() {
    return number(Reference.TIMESTAMP).map(Instant.EPOCH::plusNanos);
  }

  public Optional<List<String>> texts(String name) {
    return list(name, JsonNode::isTextual, "a list of text", JsonNode::asText);
  }

  public Optional<List<Long>> numbers(String name) {
    return list(name, Arguments::isLong, "a list of whole numbers", JsonNode::asLong);
  }

  static DataException givenTwice(String owner, String name) {
    return DataException.invalid("%s has the argument '%s' twice. Give it once.", owner, name);
  }

  /** A lone value stands for a list of one. */
  private <T> Optional<List<T>> list(
      String name, Predicate<JsonNode> test, String wanted, Function<JsonNode, T> read) {
    return given(name)
        .map(value -> value.isArray() ? value : List.of(value))
        .map(
            items ->
                StreamSupport.stream(items.spliterator(), false)
                    .map(item -> read.apply(checked(name, item, test, wanted)))
                    .toList());
  }

  private Optional<JsonNode> given(String name) {
    return Optional.ofNullable(named.get(name)).filter(value -> !value.isNull());
  }

  private JsonNode checked(String name, JsonNode value, Predicate<JsonNode> test, String wanted) {
    if (!test.test(value)) {
      throw DataException.invalid("In %s, '%s' must be %s.", owner, name, wanted);
    }
    return value;
  }

  private static boolean isLong(JsonNode value) {
    return value.isIntegralNumber() && value.canConvertToLong();
  }
}
