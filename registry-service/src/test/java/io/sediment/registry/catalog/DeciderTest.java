package io.sediment.registry.catalog;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.asCommand;
import static io.sediment.registry.Commands.createDataset;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.platform.model.Principals;
import io.sediment.registry.GivenCatalog;
import io.sediment.registry.MemoryKeyValues;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.Pointer;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.RequestDecided;
import io.sediment.schemas.log.SourceFailure;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeciderTest {
  private final GivenCatalog catalog = new GivenCatalog();

  @Test
  void aRepeatedIdGetsItsFirstOutcomeWhateverItAsks() {
    Outcome first = catalog.when("once", createDataset(A, "drives")).outcome();
    var before = catalog.snapshot("");

    assertThat(catalog.when("once", createDataset(A, "drives")).outcome()).isEqualTo(first);
    assertThat(catalog.when("once", new DeleteEntry(A)).outcome()).isEqualTo(first);
    assertThat(catalog.snapshot("")).isEqualTo(before);
  }

  @Test
  void aRefusalStandsEvenOnceItsCauseIsGone() {
    catalog.when("early", new DeleteEntry(A)).thenRefused(ErrorCode.NOT_FOUND, A);
    catalog.given(createDataset(A, "drives"));

    catalog.when("early", new DeleteEntry(A)).thenRefused(ErrorCode.NOT_FOUND, A);
  }

  @Test
  void aRefusalIsLoggedWithWhoAskedForWhat() {
    Outcome outcome = catalog.when("r", new DeleteEntry(A)).outcome();

    assertThat(catalog.log())
        .containsExactly(
            new Event(
                1L,
                new Origin("r", Principals.PRODUCER, 0L),
                new RequestDecided("DeleteEntry", outcome)));
  }

  @Test
  void anotherServicesRefusalIsLoggedUnderTheActionThatItRefused() {
    var failure = new Failure(ErrorCode.FORBIDDEN, "It is outside the roots.");
    var sources = List.of(new SourceFailure("file:///a.rrd", "", "", failure));

    catalog
        .when("r", new Refuse("RegisterLayers", failure, sources))
        .thenRefused(ErrorCode.FORBIDDEN, "outside");

    assertThat(catalog.log())
        .extracting(Event::getChange)
        .containsExactly(
            new RequestDecided(
                "RegisterLayers",
                new Outcome("r", failure, null, 0L, 0, 0, 0, 0, sources, 0L, 0L)));
  }

  @Test
  void decidingLeavesTheStoreAloneUntilTheCommit() {
    var store = new MemoryKeyValues();

    Runnable commit =
        Decider.decide(store, asCommand("r", createDataset(A, "drives"))).state().prepareCommit();
    assertThat(MemoryKeyValues.snapshot(store, "")).isEmpty();

    commit.run();
    assertThat(new Catalog(store).find(Key.name("drives"))).contains(new Pointer(A));
  }
}
