package io.sediment.registry.catalog;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.B;
import static io.sediment.registry.Commands.INTS;
import static io.sediment.registry.Commands.TEMPORAL;
import static io.sediment.registry.Commands.TEXTS;
import static io.sediment.registry.Commands.WIDE;
import static io.sediment.registry.Commands.byId;
import static io.sediment.registry.Commands.createDataset;
import static io.sediment.registry.Commands.layer;
import static io.sediment.registry.Commands.named;
import static io.sediment.registry.Commands.register;
import static io.sediment.registry.Commands.sized;
import static io.sediment.registry.Commands.unregister;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.registry.GivenCatalog;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.LayerRegistered;
import io.sediment.schemas.log.LayerState;
import io.sediment.schemas.log.LayerUnregistered;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.RegisterLayers;
import io.sediment.schemas.log.SchemaDefined;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.log.SourceFailure;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.Totals;
import io.sediment.schemas.log.VersionCommitted;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistrationDeciderTest {
  private static final long MIB = 1 << 20;

  private final GivenCatalog catalog = new GivenCatalog();

  @BeforeEach
  void givenADataset() {
    catalog.given(createDataset(A, "drives"));
  }

  @Test
  void theLayersOfARequestShareOneVersion() {
    GivenCatalog.Result result =
        catalog.when(
            register(
                A, layer("s", "base", INTS), layer("s", "labels", INTS), layer("t", "base", INTS)));

    assertThat(result.outcome())
        .extracting(Outcome::getRegistered, Outcome::getVersion)
        .containsExactly(3, 1L);
    assertThat(result.changes())
        .filteredOn(LayerRegistered.class::isInstance)
        .extracting("version")
        .containsExactly(1L, 1L, 1L);
    assertThat(result.changes()).endsWith(new VersionCommitted(A, 1L, 2L, 3L, 300L));
  }

  @Test
  void aColumnOrSchemaIsDefinedOnceInTheCatalog() {
    catalog.given(
        createDataset(B, "trips"),
        register(A, layer("s", "base", INTS)),
        register(B, layer("s", "base", INTS), layer("t", "base", WIDE)));

    List<Object> changes = catalog.log().stream().map(Event::getChange).toList();
    assertThat(changes)
        .filteredOn(ColumnDefined.class::isInstance)
        .extracting("name")
        .containsExactly("value", "note");
    assertThat(changes)
        .filteredOn(SchemaDefined.class::isInstance)
        .extracting("id")
        .containsExactly(INTS, WIDE);
  }

  @Test
  void aNameWithAnIdFindsTheDatasetOrCreatesIt() {
    Layer layer = layer("s", "base", INTS);

    catalog
        .when(register(named("trips"), OnDuplicate.error, layer))
        .thenRefused(ErrorCode.NOT_FOUND, "'trips'");
    assertThat(
            catalog
                .when(register(new Target(B, "drives"), OnDuplicate.error, layer))
                .outcome()
                .getEntry())
        .isEqualTo(A);
    assertThat(
            catalog
                .when(register(new Target(B, "trips"), OnDuplicate.error, layer))
                .outcome()
                .getEntry())
        .isEqualTo(B);
  }

  @Test
  void aDuplicateFailsAlone() {
    catalog.given(register(A, layer("s", "base", INTS)));

    catalog
        .when(register(A, layer("s", "base", INTS), layer("t", "base", INTS)))
        .thenOneSourceFailed(ErrorCode.ALREADY_EXISTS, "file:///s-base.rrd", "already exists");

    assertThat(totals()).isEqualTo(new Totals(2L, 2L, 2L, 200L));
  }

  @Test
  void aSkippedDuplicateMakesNoVersion() {
    catalog.given(register(A, layer("s", "base", INTS)));

    Outcome outcome =
        catalog
            .when(register(byId(A), OnDuplicate.skip, sized(layer("s", "base", TEXTS), 7)))
            .thenAccepted()
            .outcome();

    assertThat(outcome.getSkipped()).isOne();
    assertThat(totals()).isEqualTo(new Totals(1L, 1L, 1L, 100L));
  }

  @Test
  void aReplacementTakesTheOldLayersPlaceInOneVersion() {
    catalog.given(register(A, layer("s", "base", INTS)));
    long old = requireNonNull(catalog.state().layers(A, "s").get("base")).getId();
    Layer fresh = sized(layer("s", "base", INTS), 7);

    catalog
        .when(replace(fresh))
        .thenChanges(
            new LayerUnregistered(A, 2L, old, "s", "base"),
            new LayerRegistered(A, 2L, fresh),
            new VersionCommitted(A, 2L, 1L, 1L, 7L));
  }

  @Test
  void aConflictNamesTheColumnAndBothTypesAndFailsAlone() {
    catalog
        .when(
            register(
                A, layer("s", "base", INTS), layer("t", "base", TEXTS), layer("u", "base", WIDE)))
        .thenOneSourceFailed(
            ErrorCode.CONFLICT,
            "file:///t-base.rrd",
            "schema incompatibility ",
            "column 'value' is int64 in the dataset but string here");

    assertThat(totals().getLayers()).isEqualTo(2);
  }

  @Test
  void datasetsDoNotConflictWithOneAnother() {
    catalog.given(createDataset(B, "trips"), register(B, layer("s", "base", INTS)));

    catalog.when(register(A, layer("s", "base", TEXTS))).thenAccepted();
  }

  @Test
  void theOnlyLayerWithAColumnMayBeReplacedByAnotherType() {
    catalog.given(register(A, layer("s", "base", INTS), layer("t", "base", TEMPORAL)));

    catalog.when(replace(layer("s", "base", TEXTS))).thenAccepted();
    catalog
        .when(register(A, layer("u", "base", INTS)))
        .thenOneSourceFailed(ErrorCode.CONFLICT, "is string in the dataset");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReplacementThatConflictsWithAnotherLayerLeavesTheOldOne(boolean sameSchema) {
    catalog.given(
        register(A, layer("s", "base", INTS), layer("t", "base", sameSchema ? INTS : WIDE)));

    catalog
        .when(replace(layer("s", "base", TEXTS)))
        .thenOneSourceFailed(ErrorCode.CONFLICT, "'value'");

    assertThat(catalog.state().layers(A, "s").values())
        .extracting(LayerState::getSchemaId)
        .containsExactly(INTS);
  }

  @Test
  void aColumnGoesWithTheLastLayerThatHasIt() {
    catalog.given(register(A, layer("s", "base", INTS), layer("t", "base", WIDE)));

    catalog.given(unregister(A, List.of("t"), null));
    assertThat(catalog.snapshot("column-uses/"))
        .containsOnlyKeys(Key.columnUses(A, "value").text());

    catalog.given(unregister(A, List.of("s"), null));
    catalog.when(register(A, layer("u", "base", TEXTS))).thenAccepted();
  }

  @Test
  void oneLayerTwiceRefusesTheRequestAndTheDatasetThatItWouldCreate() {
    catalog
        .when(
            register(
                new Target(B, "trips"),
                OnDuplicate.replace,
                layer("s", "base", INTS),
                layer("s", "base", INTS)))
        .thenRefused(
            ErrorCode.INVALID,
            "duplicate segment layers in request",
            "segment id: s",
            "layer name: base");

    assertThat(catalog.state().find(Key.name("trips"))).isEmpty();
  }

  @Test
  void refusesSegmentIdsAndLayerNamesThatCannotBeStored() {
    for (String segment : List.of("", "a\0b", "x".repeat(1025))) {
      catalog
          .when(register(A, layer(segment, "base", INTS)))
          .thenRefused(ErrorCode.INVALID, "segment id");
    }
    for (String name : List.of("", "a\0b", "x".repeat(256))) {
      catalog
          .when(register(A, layer("s", name, INTS)))
          .thenRefused(ErrorCode.INVALID, "layer name");
    }
    catalog.when(register(A, layer("x".repeat(1024), "x".repeat(255), INTS))).thenAccepted();
  }

  @Test
  void aRefusalOfOneFileNamesIt() {
    Outcome outcome = catalog.when(register(B, layer("s", "base", INTS))).outcome();

    assertThat(outcome.getFailures())
        .containsExactly(new SourceFailure("file:///s-base.rrd", "", "", outcome.getError()));
  }

  @Test
  void countsEveryFailureAndListsTheFirstHundred() {
    catalog.given(register(A, segments(101)));

    Outcome outcome = catalog.when(register(A, segments(101))).outcome();

    assertThat(outcome.getFailed()).isEqualTo(101);
    assertThat(outcome.getFailures()).hasSize(100);
  }

  @Test
  void assetsAreStatic() {
    catalog
        .when(register(settings().getAssets(), layer("s", "base", TEMPORAL)))
        .thenOneSourceFailed(ErrorCode.INVALID, "static");
  }

  @Test
  void aDatasetHasTwelveAssetsWhichMayStillChange() {
    String assets = settings().getAssets();

    catalog
        .when(register(assets, segments(13)))
        .thenOneSourceFailed(ErrorCode.INVALID, "s12-base.rrd", "12 assets");
    catalog
        .when(
            register(
                byId(assets),
                OnDuplicate.replace,
                layer("s0", "base", INTS),
                layer("s0", "more", INTS)))
        .thenAccepted();
  }

  @ParameterizedTest
  @CsvSource({"ASSETS, 300", "BLUEPRINTS, 25"})
  void theLayersOfAnAssetOrBlueprintShareASizeLimit(EntryKind kind, long mib) {
    String owned = kind == EntryKind.ASSETS ? settings().getAssets() : settings().getBlueprints();
    Layer full = sized(layer("s", "base", INTS), mib * MIB);
    catalog.given(register(owned, full));

    catalog
        .when(register(owned, sized(layer("s", "more", INTS), 1)))
        .thenOneSourceFailed(ErrorCode.INVALID, mib + " MiB");
    catalog.when(register(byId(owned), OnDuplicate.replace, full)).thenAccepted();
  }

  @Test
  void anOwnedDatasetTakesNoRecordingsByName() {
    catalog
        .when(register(named("__bp_" + A), OnDuplicate.error, layer("s", "base", INTS)))
        .thenRefused(ErrorCode.INVALID, "kept for another dataset");
  }

  private static RegisterLayers replace(Layer layer) {
    return register(byId(A), OnDuplicate.replace, layer);
  }

  private static Layer[] segments(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> layer("s" + i, "base", INTS))
        .toArray(Layer[]::new);
  }

  private Totals totals() {
    return catalog.state().get(Key.totals(A));
  }

  private Settings settings() {
    return catalog.state().get(Key.entry(A)).getSettings();
  }
}
