package io.sediment.registry.catalog;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.B;
import static io.sediment.registry.Commands.NO_POLICY;
import static io.sediment.registry.Commands.createDataset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sediment.platform.model.EntriesTable;
import io.sediment.registry.GivenCatalog;
import io.sediment.schemas.log.ApplyPolicy;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.EntryDeleted;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.EntryRenamed;
import io.sediment.schemas.log.EntryState;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.LinkDatasets;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.RenameEntry;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.log.SettingsChanged;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntryDeciderTest {
  private final GivenCatalog catalog = new GivenCatalog();

  @Test
  void aNewDatasetOwnsItsBlueprintsAndAssets() {
    Outcome outcome = catalog.when(createDataset(A, "drives")).thenAccepted().outcome();

    assertThat(outcome.getEntry()).isEqualTo(A);
    assertThat(outcome.getVersion()).isZero();
    assertThat(
            List.of(entry(A), entry(settings(A).getBlueprints()), entry(settings(A).getAssets())))
        .extracting(EntryState::getName, EntryState::getKind, EntryState::getOwner)
        .containsExactly(
            tuple("drives", EntryKind.DATASET, null),
            tuple("__bp_" + A, EntryKind.BLUEPRINTS, A),
            tuple("__as_" + A, EntryKind.ASSETS, A));
  }

  @Test
  void refusesATakenNameOrId() {
    catalog.given(createDataset(A, "drives"));

    catalog.when(createDataset(B, "drives")).thenRefused(ErrorCode.ALREADY_EXISTS, "'drives'");
    catalog.when(createDataset(A, "trips")).thenRefused(ErrorCode.ALREADY_EXISTS, A);
  }

  @Test
  void theEntriesTableKeepsItsNameAndId() {
    catalog
        .when(createDataset(A, EntriesTable.NAME))
        .thenRefused(ErrorCode.ALREADY_EXISTS, "__entries");
    catalog
        .when(createDataset(EntriesTable.ID.toString(), "drives"))
        .thenRefused(ErrorCode.ALREADY_EXISTS, EntriesTable.ID.toString());
  }

  @Test
  void aCreationThatFailsHalfwayLeavesNothing() {
    catalog.given(createDataset(B, "__as_" + A));

    catalog.when(createDataset(A, "drives")).thenRefused(ErrorCode.ALREADY_EXISTS, "__as_");
    assertThat(catalog.state().find(Key.entry(A))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a/b", "naïve", "tab\t", "nul\0", "line\n"})
  void refusesANameThatRerunCannotList(String name) {
    catalog.given(createDataset(A, "drives"));

    catalog.when(createDataset(B, name)).thenRefused(ErrorCode.INVALID, "1 to 180");
    catalog.when(new RenameEntry(A, name)).thenRefused(ErrorCode.INVALID, "1 to 180");
  }

  @Test
  void aNameHasUpTo180Characters() {
    catalog.when(createDataset(A, "x".repeat(181))).thenRefused(ErrorCode.INVALID, "180");
    catalog.when(createDataset(A, "aZ9 _-.[]:".repeat(18))).thenAccepted();
  }

  @Test
  void renamingFreesTheOldNameAndIsNoVersion() {
    catalog.given(createDataset(A, "drives"));

    GivenCatalog.Result renamed = catalog.when(new RenameEntry(A, "trips"));

    renamed.thenChanges(new EntryRenamed(A, "trips"));
    assertThat(renamed.outcome().getVersion()).isZero();
    catalog.when(createDataset(B, "drives")).thenAccepted();
    catalog.when(new RenameEntry(B, "trips")).thenRefused(ErrorCode.ALREADY_EXISTS, "'trips'");
    catalog.when(new RenameEntry(A, "trips")).thenChanges();
  }

  @Test
  void deletingTakesTheOwnedDatasetsAndFreesTheNameButNotTheId() {
    catalog.given(createDataset(A, "drives"));
    Settings owned = settings(A);

    catalog
        .when(new DeleteEntry(A))
        .thenChanges(
            new EntryDeleted(A),
            new EntryDeleted(owned.getBlueprints()),
            new EntryDeleted(owned.getAssets()));

    assertThat(catalog.snapshot("name/")).isEmpty();
    catalog.when(new DeleteEntry(A)).thenRefused(ErrorCode.NOT_FOUND, A);
    catalog.when(createDataset(A, "drives")).thenRefused(ErrorCode.ALREADY_EXISTS, A);
    catalog.when(createDataset(B, "drives")).thenAccepted();
  }

  @Test
  void deletingTakesWhatIsOwnedAndSparesWhatIsOnlyLinked() {
    catalog.given(createDataset(A, "drives"), createDataset(B, "trips"));
    Settings owned = settings(A);
    catalog.given(new LinkDatasets(A, settings(B)));

    catalog
        .when(new DeleteEntry(A))
        .thenChanges(
            new EntryDeleted(A),
            new EntryDeleted(owned.getBlueprints()),
            new EntryDeleted(owned.getAssets()));
  }

  @Test
  void aLinkMustLeadToALiveDatasetOfItsKind() {
    catalog.given(createDataset(A, "drives"), createDataset(B, "trips"));
    Settings other = settings(B);

    catalog
        .when(link(other.getAssets(), null, null))
        .thenRefused(ErrorCode.INVALID, "no blueprint dataset");
    catalog
        .when(link(null, other.getBlueprints(), null))
        .thenRefused(ErrorCode.INVALID, "no asset dataset");
    catalog.given(new DeleteEntry(B));
    catalog
        .when(link(other.getBlueprints(), null, null))
        .thenRefused(ErrorCode.INVALID, other.getBlueprints());
  }

  @Test
  void aDefaultBlueprintNeedsABlueprintDataset() {
    catalog.given(createDataset(A, "drives"));

    catalog.when(link(null, null, "layout")).thenRefused(ErrorCode.INVALID, "default blueprint");
    catalog.when(link(settings(A).getBlueprints(), null, "layout")).thenAccepted();
    assertThat(settings(A).getDefaultBlueprint()).isEqualTo("layout");
  }

  @Test
  void leavingOutTheAssetsKeepsThemOrMendsThem() {
    catalog.given(createDataset(A, "drives"));
    Settings first = settings(A);
    catalog.when(link(first.getBlueprints(), null, null)).thenChanges();

    catalog.given(new DeleteEntry(first.getAssets()), link(first.getBlueprints(), null, null));

    String fresh = settings(A).getAssets();
    assertThat(fresh).isNotEqualTo(first.getAssets());
    assertThat(entry(fresh).getKind()).isEqualTo(EntryKind.ASSETS);
    assertThat(catalog.when(new DeleteEntry(A)).changes()).contains(new EntryDeleted(fresh));
  }

  @Test
  void aPolicyChangesOnceAndOutlivesLinking() {
    var policy = new IndexingPolicy(List.of("/camera"), List.of("frame"));
    catalog.given(createDataset(A, "drives"));
    Settings expected = Settings.newBuilder(settings(A)).setPolicy(policy).build();

    catalog.when(new ApplyPolicy(A, policy)).thenChanges(new SettingsChanged(A, expected));
    catalog.when(new ApplyPolicy(A, policy)).thenChanges();
    catalog.given(link(null, null, null));
    assertThat(settings(A).getPolicy()).isEqualTo(policy);
  }

  @Test
  void onlyADatasetOfRecordingsHasAPolicy() {
    catalog.given(createDataset(A, "drives"));

    catalog
        .when(new ApplyPolicy(settings(A).getAssets(), NO_POLICY))
        .thenRefused(ErrorCode.INVALID, "no indexing policy");
  }

  private static LinkDatasets link(
      @Nullable String blueprints, @Nullable String assets, @Nullable String defaultBlueprint) {
    return new LinkDatasets(A, new Settings(blueprints, assets, defaultBlueprint, null, NO_POLICY));
  }

  private EntryState entry(String id) {
    return catalog.state().get(Key.entry(id));
  }

  private Settings settings(String id) {
    return entry(id).getSettings();
  }
}
