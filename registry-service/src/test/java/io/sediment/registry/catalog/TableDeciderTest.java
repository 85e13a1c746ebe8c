package io.sediment.registry.catalog;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.B;
import static io.sediment.registry.Commands.INTS;
import static io.sediment.registry.Commands.NO_POLICY;
import static io.sediment.registry.Commands.byId;
import static io.sediment.registry.Commands.createDataset;
import static io.sediment.registry.Commands.id;
import static io.sediment.registry.Commands.layer;
import static io.sediment.registry.Commands.named;
import static io.sediment.registry.Commands.properties;
import static io.sediment.registry.Commands.register;
import static io.sediment.registry.Commands.unregister;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sediment.registry.GivenCatalog;
import io.sediment.schemas.log.AcceptedWrite;
import io.sediment.schemas.log.ApplyPolicy;
import io.sediment.schemas.log.CreateTable;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.DeleteProperties;
import io.sediment.schemas.log.EntryDeleted;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.EntryState;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.LinkDatasets;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.PropertiesRemoval;
import io.sediment.schemas.log.RecordCommit;
import io.sediment.schemas.log.SetProperties;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.log.StartWatch;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.schemas.log.TablePlaced;
import io.sediment.schemas.log.Target;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableDeciderTest {
  private final GivenCatalog catalog = new GivenCatalog();

  @BeforeEach
  void givenATable() {
    catalog.given(new CreateTable("labels", null, commit(A, 0, 1)));
  }

  @AfterEach
  void theEventsAloneGiveTheSameState() {
    assertThat(GivenCatalog.replay(catalog.log())).isEqualTo(catalog.snapshot(""));
  }

  @Test
  void aNewTableHasAPlaceAFirstCommitAndItsBlueprints() {
    GivenCatalog.Result created =
        catalog.when(new CreateTable("adopted", "s3://fleet/a", commit(B, 1, 7))).thenAccepted();

    assertThat(created.changes()).endsWith(new TablePlaced(B, "s3://fleet/a"), commit(B, 1, 7));
    assertThat(created.outcome().getEntry()).isEqualTo(B);
    assertThat(created.outcome().getVersion()).isOne();
    assertThat(entry(B).getKind()).isEqualTo(EntryKind.TABLE);
    assertThat(entry(blueprints(B)).getOwner()).isEqualTo(B);
    assertThat(entry(B).getSettings().getAssets()).isNull();
  }

  @Test
  void tablesAndDatasetsShareNamesAndIds() {
    catalog.given(createDataset(B, "drives"));

    catalog.when(createDataset(id(3), "labels")).thenRefused(ErrorCode.ALREADY_EXISTS, "'labels'");
    catalog
        .when(new CreateTable("drives", null, commit(id(3), 0, 1)))
        .thenRefused(ErrorCode.ALREADY_EXISTS, "'drives'");
    catalog
        .when(new CreateTable("other", null, commit(B, 0, 1)))
        .thenRefused(ErrorCode.ALREADY_EXISTS, B);
  }

  @Test
  void eachWriteOfACommitGetsItsOwnOutcomeAndOrigin() {
    catalog
        .when(report(commit(A, 1, 2), write("first", 3), write("second", 4)))
        .thenChanges(commit(A, 1, 2));

    assertThat(List.of(outcome("first"), outcome("second")))
        .extracting(Outcome::getEntry, Outcome::getVersion, Outcome::getRowsWritten)
        .containsExactly(tuple(A, 1L, 3L), tuple(A, 1L, 4L));
    assertThat(catalog.log())
        .map(Event::getOrigin)
        .containsOnlyOnce(write("first", 3).getOrigin(), write("second", 4).getOrigin());
  }

  @Test
  void aRepeatedOrLateReportChangesNothing() {
    RecordCommit first = report(commit(A, 1, 2), write("first", 3));
    RecordCommit upkeep = report(commit(A, 1, 3));
    catalog.given(first);
    catalog.when(upkeep).thenChanges(commit(A, 1, 3));

    catalog.when(upkeep).thenChanges();
    catalog.when(first).thenChanges();

    assertThat(catalog.state().get(Key.table(A))).isEqualTo(commit(A, 1, 3));
    assertThat(catalog.log()).map(Event::getOrigin).containsOnlyOnce(write("first", 3).getOrigin());
  }

  @Test
  void anIdKeepsTheOutcomeThatItHas() {
    Outcome earlier = catalog.when("taken", createDataset(B, "drives")).outcome();

    catalog.given(report(commit(A, 1, 2), write("taken", 3), write("new", 4), write("new", 5)));

    assertThat(outcome("taken")).isEqualTo(earlier);
    assertThat(outcome("new").getRowsWritten()).isEqualTo(4);
  }

  @Test
  void aReportOnAnUnknownTableOnlyAnswersItsWrites() {
    catalog.when(report(commit(B, 1, 2), write("stray", 3))).thenChanges();

    assertThat(outcome("stray").getEntry()).isEqualTo(B);
  }

  @Test
  void deletingTakesTheBlueprintsAndALateReportBringsNothingBack() {
    String blueprints = blueprints(A);

    catalog.when(new DeleteEntry(A)).thenChanges(new EntryDeleted(A), new EntryDeleted(blueprints));
    catalog.given(report(commit(A, 1, 2), write("late", 3)));

    assertThat(entry(A).getDeleted()).isTrue();
    assertThat(catalog.snapshot("name/")).isEmpty();
    catalog.when(new CreateTable("labels", null, commit(B, 0, 1))).thenAccepted();
  }

  @Test
  void leavingOutTheBlueprintLinkKeepsOrMendsIt() {
    String original = blueprints(A);

    catalog.given(link(null));
    assertThat(blueprints(A)).isEqualTo(original);
    assertThat(entry(A).getSettings().getDefaultBlueprint()).isEqualTo("overview");

    catalog.given(new DeleteEntry(original), link(null));
    assertThat(blueprints(A)).isNotEqualTo(original);
    assertThat(entry(blueprints(A)).getOwner()).isEqualTo(A);
  }

  @Test
  void linksOnlyToBlueprintsAndSparesThoseOfOthers() {
    catalog.given(createDataset(B, "drives"));

    catalog.when(link(B)).thenRefused(ErrorCode.INVALID, "no blueprint dataset");
    catalog.when(link(id(3))).thenRefused(ErrorCode.INVALID, "table blueprint dataset");
    catalog.given(link(blueprints(B)), new DeleteEntry(A));

    assertThat(entry(blueprints(B)).getDeleted()).isFalse();
  }

  @Test
  void refusesWhatOnlyADatasetCanDo() {
    Stream.of(
            register(A, layer("s", "base", INTS)),
            register(named("labels"), OnDuplicate.error, layer("s", "base", INTS)),
            register(new Target(B, "labels"), OnDuplicate.error, layer("s", "base", INTS)),
            unregister(A, List.of("s"), null),
            new SetProperties(A, "s", properties(1), null),
            new DeleteProperties(A, List.of(new PropertiesRemoval("s", null))),
            new StartWatch(byId(A), "file:///incoming", "base", OnDuplicate.error))
        .forEach(
            command ->
                catalog.when(command).thenRefused(ErrorCode.NOT_FOUND, "'labels' is a table"));
    catalog.when(new ApplyPolicy(A, NO_POLICY)).thenRefused(ErrorCode.INVALID, "no recordings");
  }

  private static TableCommitted commit(String entry, long version, long lanceVersion) {
    return new TableCommitted(entry, version, lanceVersion, 10 * version, 100 * version);
  }

  private static RecordCommit report(TableCommitted commit, AcceptedWrite... writes) {
    return new RecordCommit(commit, List.of(writes));
  }

  private static AcceptedWrite write(String request, long rows) {
    return new AcceptedWrite(new Origin(request, "client", 5L), "AppendRows", rows, 0L);
  }

  private static LinkDatasets link(@Nullable String blueprints) {
    return new LinkDatasets(A, new Settings(blueprints, null, "overview", null, NO_POLICY));
  }

  private Outcome outcome(String request) {
    return catalog.state().outcome(request).orElseThrow();
  }

  private EntryState entry(String id) {
    return catalog.state().get(Key.entry(id));
  }

  private String blueprints(String id) {
    return entry(id).getSettings().getBlueprints();
  }
}
