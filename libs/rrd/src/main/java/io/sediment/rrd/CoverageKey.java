package io.sediment.rrd;

import static java.util.Objects.requireNonNullElse;

import io.sediment.schemas.pack.Component;
import io.sediment.schemas.pack.Coverage;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What a coverage is about. Its order makes a scan and a footer give the same index. */
record CoverageKey(@Nullable String timeline, @Nullable Component component)
    implements Comparable<CoverageKey> {
  private static final Comparator<Component> COMPONENT_ORDER =
      Comparator.comparing(Component::getName)
          .thenComparing(Component::getArchetype)
          .thenComparing(Component::getType);
  private static final Comparator<CoverageKey> ORDER =
      Comparator.comparing((CoverageKey key) -> requireNonNullElse(key.timeline, ""))
          .thenComparing(
              key -> requireNonNullElse(key.component, Component.getDefaultInstance()),
              COMPONENT_ORDER);

  Coverage.Builder newCoverage() {
    Coverage.Builder coverage = Coverage.newBuilder();
    if (timeline != null) {
      coverage.setTimeline(timeline);
    }
    if (component != null) {
      coverage.setComponent(component);
    }
    return coverage;
  }

  @Override
  public int compareTo(CoverageKey other) {
    return ORDER.compare(this, other);
  }
}
