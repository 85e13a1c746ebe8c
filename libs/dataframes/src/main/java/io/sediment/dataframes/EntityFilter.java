package io.sediment.dataframes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import io.sediment.rrd.EntityPath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rerun's rules for choosing entities, such as {@code /arm/** -/arm/camera}. */
final class EntityFilter {
  private static final Pattern RULE =
      Pattern.compile("\\s*+([+-]?)\\s*+((?:\\\\.?|[^\\s\\\\])++)", Pattern.DOTALL);
  private static final String SUBTREE = "/**";

  private record Scope(EntityPath path, boolean isSubtree) {}

  /** Whether each scope is included. */
  private final Map<Scope, Boolean> rules = new LinkedHashMap<>();

  /** Null selects everything but the properties. */
  EntityFilter(@Nullable List<String> contents) {
    rules.put(new Scope(EntityPath.parse(EntityPath.PROPERTIES), true), false);
    for (String text : requireNonNullElse(contents, List.of(SUBTREE))) {
      for (Matcher rule = RULE.matcher(text); rule.find(); ) {
        String path = "/" + rule.group(2);
        boolean isSubtree = path.endsWith(SUBTREE);
        String stem = isSubtree ? path.substring(0, path.length() - SUBTREE.length()) : path;
        rules.put(new Scope(EntityPath.parse(stem), isSubtree), !rule.group(1).equals("-"));
      }
    }
  }

  /**
   * Returns the entities that the rules select.
   *
   * @throws DataException if a rule includes what is not there, which is most likely a slip
   */
  Set<EntityPath> select(Collection<EntityPath> entities) {
    var selected = new HashSet<EntityPath>();
    var matched = new HashSet<Scope>(Set.of(new Scope(EntityPath.parse("/"), true)));
    for (EntityPath entity : entities) {
      List<Scope> scopes = scopesOf(entity).stream().filter(rules::containsKey).toList();
      matched.addAll(scopes);
      if (!scopes.isEmpty() && requireNonNull(rules.get(scopes.get(0)))) {
        selected.add(entity);
      }
    }
    rules.forEach(
        (scope, included) -> {
          if (included && !matched.contains(scope)) {
            throw unknown(scope.path, entities);
          }
        });
    return selected;
  }

  static DataException unknown(EntityPath entity, Collection<EntityPath> entities) {
    List<String> known = entities.stream().map(EntityPath::toString).toList();
    return DataException.invalid(
        "The dataset has no entity '%s'.%s", entity, Suggestions.nearest(entity.toString(), known));
  }

  /** The most specific first. */
  private static List<Scope> scopesOf(EntityPath entity) {
    var scopes = new ArrayList<Scope>(List.of(new Scope(entity, false)));
    for (EntityPath path = entity; path != null; path = path.parent()) {
      scopes.add(new Scope(path, true));
    }
    return scopes;
  }
}
