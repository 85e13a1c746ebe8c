package io.sediment.registry.catalog;

import static io.sediment.registry.Commands.INTS;
import static io.sediment.registry.Commands.TEMPORAL;
import static io.sediment.registry.Commands.TEXTS;
import static io.sediment.registry.Commands.WIDE;
import static io.sediment.registry.Commands.createDataset;
import static io.sediment.registry.Commands.layer;
import static io.sediment.registry.Commands.named;
import static io.sediment.registry.Commands.properties;
import static io.sediment.registry.Commands.register;
import static io.sediment.registry.Commands.sized;
import static io.sediment.registry.Commands.unregister;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.sediment.registry.Commands;
import io.sediment.registry.GivenCatalog;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.Pointer;
import io.sediment.schemas.log.RenameEntry;
import io.sediment.schemas.log.SchemaId;
import io.sediment.schemas.log.SetProperties;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.Totals;
import io.sediment.schemas.log.UnregisterLayers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random commands, against a model in plain maps and against the replay of their events. */
class RandomCommandsTest {
  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final List<String> SEGMENTS = List.of("s", "s/t", "t");
  private static final List<String> LAYERS = List.of("base", "labels");

  private record Place(String segment, String layer) {}

  private static final class Model {
    final String id;
    final Map<Place, Layer> layers = new HashMap<>();
    long version;

    Model(String id) {
      this.id = id;
    }
  }

  private final GivenCatalog catalog = new GivenCatalog();
  private final Map<String, Model> datasets = new TreeMap<>();
  private final Random random = new Random();
  private int ids;

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theCatalogFollowsTheModelAndReplaysToTheSameBytes(int seed) {
    random.setSeed(seed);
    for (int step = 0; step < 40; step++) {
      String name = pick(NAMES);
      switch (random.nextInt(12)) {
        case 0 -> create(name);
        case 1 -> rename(name, pick(NAMES));
        case 2 -> delete(name);
        case 3 -> setProperties(name);
        case 4, 5 -> unregisterSome(name);
        default -> registerSome(name);
      }
      assertMatchesModel();
    }
    assertThat(GivenCatalog.replay(catalog.log())).isEqualTo(catalog.snapshot(""));

    for (Model dataset : datasets.values()) {
      catalog.given(unregister(dataset.id, null, LAYERS));
      for (String kind : List.of("segment/", "schema-uses/", "column-uses/")) {
        assertThat(catalog.snapshot(kind + dataset.id)).isEmpty();
      }
    }
  }

  private void create(String name) {
    var fresh = new Model(Commands.id(++ids));
    expect(createDataset(fresh.id, name), datasets.putIfAbsent(name, fresh) == null);
  }

  private void rename(String name, String to) {
    Model dataset = datasets.get(name);
    boolean allowed = dataset != null && (name.equals(to) || !datasets.containsKey(to));
    expect(new RenameEntry(idOf(name), to), allowed);
    if (allowed) {
      datasets.put(to, datasets.remove(name));
    }
  }

  private void delete(String name) {
    expect(new DeleteEntry(idOf(name)), datasets.remove(name) != null);
  }

  private void setProperties(String name) {
    Model dataset = datasets.get(name);
    expect(new SetProperties(idOf(name), pick(SEGMENTS), properties(++ids), null), dataset != null);
    if (dataset != null) {
      dataset.version++;
    }
  }

  private void unregisterSome(String name) {
    List<String> segments = random.nextBoolean() ? null : List.of(pick(SEGMENTS), pick(SEGMENTS));
    List<String> layers = random.nextBoolean() ? null : List.of(pick(LAYERS));
    Model dataset = datasets.get(name);
    boolean valid = segments != null || layers != null;
    expect(new UnregisterLayers(named(name), segments, layers), dataset != null && valid);
    if (dataset != null
        && valid
        && dataset
            .layers
            .keySet()
            .removeIf(
                place ->
                    (segments == null || segments.contains(place.segment()))
                        && (layers == null || layers.contains(place.layer())))) {
      dataset.version++;
    }
  }

  private void registerSome(String name) {
    OnDuplicate mode = pick(List.of(OnDuplicate.values()));
    Layer[] layers =
        Stream.generate(this::randomLayer).limit(1 + random.nextInt(3)).toArray(Layer[]::new);
    var fresh = new Model(Commands.id(++ids));
    Outcome outcome = catalog.when(register(new Target(fresh.id, name), mode, layers)).outcome();

    if (Stream.of(layers).map(RandomCommandsTest::placeOf).distinct().count() < layers.length) {
      assertThat(outcome.getError()).isNotNull();
      return;
    }
    Model dataset = datasets.computeIfAbsent(name, key -> fresh);
    int registered = 0;
    int skipped = 0;
    for (Layer layer : layers) {
      if (dataset.layers.containsKey(placeOf(layer)) && mode != OnDuplicate.replace) {
        skipped += mode == OnDuplicate.skip ? 1 : 0;
      } else if (dataset.layers.values().stream().noneMatch(other -> conflicts(layer, other))) {
        dataset.layers.put(placeOf(layer), layer);
        registered++;
      }
    }
    dataset.version += Math.min(1, registered);
    assertThat(outcome)
        .extracting(
            Outcome::getEntry,
            Outcome::getVersion,
            Outcome::getRegistered,
            Outcome::getSkipped,
            Outcome::getFailed)
        .containsExactly(
            dataset.id, dataset.version, registered, skipped, layers.length - registered - skipped);
  }

  private static boolean conflicts(Layer added, Layer other) {
    List<SchemaId> schemas = List.of(added.getSchemaId(), other.getSchemaId());
    return !placeOf(added).equals(placeOf(other))
        && schemas.contains(TEXTS)
        && (schemas.contains(INTS) || schemas.contains(WIDE));
  }

  private void assertMatchesModel() {
    Catalog state = catalog.state();
    for (String name : NAMES) {
      assertThat(state.find(Key.name(name)).map(Pointer::getEntry))
          .isEqualTo(Optional.ofNullable(datasets.get(name)).map(dataset -> dataset.id));
    }
    for (Model dataset : datasets.values()) {
      var actual = new HashMap<Place, SchemaId>();
      state.forEachSegment(
          dataset.id,
          (id, segment) ->
              segment
                  .getLayers()
                  .forEach((name, layer) -> actual.put(new Place(id, name), layer.getSchemaId())));
      assertThat(actual).isEqualTo(Maps.transformValues(dataset.layers, Layer::getSchemaId));
      assertThat(state.get(Key.totals(dataset.id)))
          .isEqualTo(
              new Totals(
                  dataset.version,
                  dataset.layers.keySet().stream().map(Place::segment).distinct().count(),
                  (long) dataset.layers.size(),
                  dataset.layers.values().stream().mapToLong(Layer::getSizeBytes).sum()));
    }
  }

  private void expect(Object action, boolean accepted) {
    assertThat(catalog.when(action).outcome().getError() == null)
        .as("%s is accepted", action)
        .isEqualTo(accepted);
  }

  private String idOf(String name) {
    return datasets.getOrDefault(name, new Model(Commands.id(0))).id;
  }

  private Layer randomLayer() {
    return sized(
        layer(pick(SEGMENTS), pick(LAYERS), pick(List.of(INTS, TEXTS, WIDE, TEMPORAL))),
        random.nextInt(1000));
  }

  private static Place placeOf(Layer layer) {
    return new Place(layer.getSegment(), layer.getName());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
