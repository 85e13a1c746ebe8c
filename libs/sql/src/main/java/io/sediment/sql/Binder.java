package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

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
    Iterator<JsonNode> values = evaluate(reference).iterator();
    for (String argument : reference.arguments()) {
      if (argument.isEmpty()) {
        positional.add(values.next());
      } else if (named.put(argument, values.next()) != null) {
        throw Arguments.givenTwice(reference.title(), argument);
      }
    }
    return new Arguments(reference.title(), positional, named);
  }

  /** DuckDB does it, so an argument can be any constant, such as {@code now() - INTERVAL 1 DAY}. */
  private Iterable<JsonNode> evaluate(Reference reference) {
    List<String> arguments = reference.arguments();
    if (arguments.isEmpty()) {
      return List.of();
    }
    StringJoiner values = new StringJoiner(", ");
    for (int i = 1; i <= arguments.size(); i++) {
      boolean isTime = !reference.isCall() && arguments.get(i - 1).equals(Reference.TIMESTAMP);
      values.add(isTime ? "epoch_ns(#" + i + "::TIMESTAMPTZ_NS)" : "#" + i);
    }
    return session
        .json(
            "(SELECT json_object('values', json_array(%s)) FROM (%s))"
                .formatted(values, reference.values()))
        .orElseThrow(
            () -> DataException.invalid("The arguments of %s are too long.", reference.title()))
        .path("values");
  }
}
