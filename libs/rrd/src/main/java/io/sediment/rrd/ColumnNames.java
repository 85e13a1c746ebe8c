package io.sediment.rrd;

import com.google.common.base.CharMatcher;
import io.sediment.schemas.pack.Component;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rerun's three ways of naming a component's column. */
final class ColumnNames {
  private static final Pattern NAMESPACE =
      Pattern.compile("^rerun\\.(archetypes\\.|blueprint\\.archetypes\\.)?");
  private static final CharMatcher REPLACED = CharMatcher.anyOf(", -.\\");

  private ColumnNames() {}

  static String inSchema(EntityPath entity, Component component) {
    return prefix(entity) + ":" + component.getName();
  }

  static String inSegmentTable(EntityPath entity, Component component) {
    return sanitized(prefix(entity), qualified(component));
  }

  /** The name without its suffix. Static data has an empty timeline. */
  static String inManifest(String timeline, @Nullable Component component) {
    return sanitized(timeline, component == null ? "" : qualified(component));
  }

  static String shortArchetype(String archetype) {
    return NAMESPACE.matcher(archetype).replaceFirst("");
  }

  private static String prefix(EntityPath entity) {
    return entity.isProperty()
        ? "property"
            + entity.toString().substring(EntityPath.PROPERTIES.length()).replaceFirst("/", ":")
        : entity.toString();
  }

  private static String qualified(Component component) {
    String prefix = shortArchetype(component.getArchetype()) + ":";
    return component.getArchetype().isEmpty() || component.getName().startsWith(prefix)
        ? component.getName()
        : prefix + component.getName();
  }

  private static String sanitized(String first, String second) {
    String name = first.isEmpty() || second.isEmpty() ? first + second : first + ":" + second;
    return CharMatcher.is('_').trimLeadingFrom(REPLACED.replaceFrom(name, '_'));
  }
}
