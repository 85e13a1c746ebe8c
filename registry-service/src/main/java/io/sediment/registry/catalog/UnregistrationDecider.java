package io.sediment.registry.catalog;

import static java.util.Objects.requireNonNull;

import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Limits;
import io.sediment.schemas.log.LayerState;
import io.sediment.schemas.log.LayerUnregistered;
import io.sediment.schemas.log.UnregisterLayers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Removes every listed layer from every listed segment. Names that match nothing are ignored. */
final class UnregistrationDecider {
  private UnregistrationDecider() {}

  static void decide(Decision decision, Entry dataset, UnregisterLayers command) {
    List<String> segments = command.getSegments();
    List<String> layers = command.getLayers();
    if ((segments == null && layers == null)
        || (segments != null && segments.isEmpty())
        || (layers != null && layers.isEmpty())) {
      throw CatalogException.invalid(
          "Name at least one segment or layer to unregister, and give no empty list.");
    }
    Predicate<String> wanted = layers == null ? name -> true : new HashSet<>(layers)::contains;
    long version = decision.nextVersion(dataset.id());

    var removals = new ArrayList<LayerUnregistered>();
    BiConsumer<String, Map<String, LayerState>> collect =
        (segment, present) -> {
          for (String name : new TreeSet<>(present.keySet())) {
            if (wanted.test(name)) {
              long id = requireNonNull(present.get(name)).getId();
              removals.add(new LayerUnregistered(dataset.id(), version, id, segment, name));
            }
          }
          Limits.checkLayerCount(removals.size());
        };
    Catalog state = decision.state();
    if (segments == null) {
      state.forEachSegment(dataset.id(), (id, segment) -> collect.accept(id, segment.getLayers()));
    } else {
      segments.stream()
          .distinct()
          .forEach(id -> collect.accept(id, state.layers(dataset.id(), id)));
    }

    if (!removals.isEmpty()) {
      removals.forEach(decision::emit);
      decision.countRemoved(removals.size());
      decision.commitVersion(dataset.id());
    }
  }
}
