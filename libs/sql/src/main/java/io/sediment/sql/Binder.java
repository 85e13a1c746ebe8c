package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import io.sediment.sql.Reference.Argument;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the source that a reference means. */
final class Binder {
  private final Session session;
  private final Sources sources;

  Binder(Session session, Sources sources) {
    this.session = session;
    this.sources = sources;
  }

  Source open(Reference reference) {
    String name = reference.name();
    if (!reference.isCall()) {
      return sources.table(name, arguments(reference).declared("version", Reference.TIMESTAMP));
    }
    if (!sources.functions().contains(name)) {
      throw DataException.invalid(
          "There is no table function '%s'.%s",
          name, Suggestions.nearest(name, Sets.union(sources.functions(), Guard.GENERATORS)));
    }
    return sources.call(name, arguments(reference));
  }

  private Arguments arguments(Reference reference) {
    List<JsonNode> positional = new ArrayList<>();
    Map<String, JsonNode> named = new HashMap<>();
    for (Argument argument : reference.arguments()) {
      JsonNode value = valueOf(argument, reference);
      if (argument.name().isEmpty()) {
        positional.add(value);
      } else if (named.put(argument.name(), value) != null) {
        throw Arguments.givenTwice(reference.title(), argument.name());
      }
    }
    return new Arguments(reference.title(), positional, named);
  }

  /** An argument can be any constant, such as {@code now() - INTERVAL 1 DAY}. */
  private JsonNode valueOf(Argument argument, Reference reference) {
    if (argument.literal() != null) {
      return argument.literal();
    }
    String value =
        argument.name().equals(Reference.TIMESTAMP) ? "epoch_ns(#1::TIMESTAMPTZ_NS)" : "#1";
    return session
        .json("(SELECT json_object('value', %s) FROM (%s))".formatted(value, argument.select()))
        .orElseThrow(
            () -> DataException.invalid("An argument of %s is too long.", reference.title()))
        .path("value");
  }
}
