package io.sediment.registry.catalog;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.B;
import static io.sediment.registry.Commands.INTS;
import static io.sediment.registry.Commands.createDataset;
import static io.sediment.registry.Commands.layer;
import static io.sediment.registry.Commands.register;
import static io.sediment.registry.Commands.unregister;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.registry.GivenCatalog;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.LayerUnregistered;
import io.sediment.schemas.log.VersionCommitted;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnregistrationDeciderTest {
  private final GivenCatalog catalog = new GivenCatalog();

  @BeforeEach
  void givenTwoSegmentsOfTwoLayers() {
    catalog.given(
        createDataset(A, "drives"),
        register(
            A,
            layer("s", "base", INTS),
            layer("s", "labels", INTS),
            layer("t", "base", INTS),
            layer("t", "labels", INTS)));
  }

  @Test
  void aSegmentGoesWithAllItsLayersOnce() {
    GivenCatalog.Result result = catalog.when(unregister(A, List.of("s", "s", "unknown"), null));

    assertThat(removed(result)).containsExactly("s/base", "s/labels");
    assertThat(result.outcome().getRemoved()).isEqualTo(2);
    assertThat(result.changes()).endsWith(new VersionCommitted(A, 2L, 1L, 2L, 200L));
  }

  @Test
  void aLayerGoesFromEverySegmentOfThatDatasetOnly() {
    catalog.given(createDataset(B, "trips"), register(B, layer("u", "labels", INTS)));

    assertThat(removed(catalog.when(unregister(A, null, List.of("labels")))))
        .containsExactly("s/labels", "t/labels");
  }

  @Test
  void bothListsMustMatch() {
    assertThat(removed(catalog.when(unregister(A, List.of("t"), List.of("base")))))
        .containsExactly("t/base");
  }

  @Test
  void matchingNothingMakesNoVersion() {
    GivenCatalog.Result result = catalog.when(unregister(A, List.of("s"), List.of("unknown")));

    result.thenChanges();
    assertThat(result.outcome().getVersion()).isOne();
  }

  @Test
  void anEmptyListOrNoListIsNeverTakenForAll() {
    catalog.when(unregister(A, null, null)).thenRefused(ErrorCode.INVALID, "at least one");
    catalog
        .when(unregister(A, List.of(), List.of("base")))
        .thenRefused(ErrorCode.INVALID, "no empty list");
    catalog
        .when(unregister(A, List.of("s"), List.of()))
        .thenRefused(ErrorCode.INVALID, "no empty list");
  }

  private static List<String> removed(GivenCatalog.Result result) {
    return result.changes().stream()
        .filter(LayerUnregistered.class::isInstance)
        .map(LayerUnregistered.class::cast)
        .map(gone -> gone.getSegment() + "/" + gone.getName())
        .toList();
  }
}
