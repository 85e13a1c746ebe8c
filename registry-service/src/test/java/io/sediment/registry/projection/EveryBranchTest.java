package io.sediment.registry.projection;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.B;
import static io.sediment.registry.Commands.INTS;
import static io.sediment.registry.Commands.NO_POLICY;
import static io.sediment.registry.Commands.byId;
import static io.sediment.registry.Commands.createDataset;
import static io.sediment.registry.Commands.layer;
import static io.sediment.registry.Commands.properties;
import static io.sediment.registry.Commands.register;
import static io.sediment.registry.Commands.unregister;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.platform.model.Watches;
import io.sediment.registry.GivenCatalog;
import io.sediment.registry.catalog.Applier;
import io.sediment.schemas.log.ApplyPolicy;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CommandPart;
import io.sediment.schemas.log.Count;
import io.sediment.schemas.log.CreateTable;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.DeleteProperties;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.LinkDatasets;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.PackPlacement;
import io.sediment.schemas.log.PacksMerged;
import io.sediment.schemas.log.PropertiesRemoval;
import io.sediment.schemas.log.RecordCommit;
import io.sediment.schemas.log.RecordFact;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.RenameEntry;
import io.sediment.schemas.log.SetProperties;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.log.StartWatch;
import io.sediment.schemas.log.StopWatch;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.schemas.log.TableMaintained;
import io.sediment.schemas.log.Upkeep;
import io.sediment.schemas.log.UploadCompleted;
import io.sediment.schemas.log.UploadGranted;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.junit.jupiter.api.Test;

/** Nothing checks an {@code instanceof} chain for a missing case, so the Avro unions do here. */
class EveryBranchTest {
  private static final FileReference UPLOAD = new FileReference("default", "uploads/a", 1L, null);
  private static final List<Object> ACTIONS =
      List.of(
          createDataset(A, "drives"),
          new RenameEntry(A, "trips"),
          new LinkDatasets(A, new Settings(null, null, null, null, NO_POLICY)),
          new ApplyPolicy(A, new IndexingPolicy(List.of("/camera"), null)),
          register(A, layer("s", "base", INTS)),
          register(byId(A), OnDuplicate.skip, layer("s", "base", INTS)),
          new SetProperties(A, "s", properties(1), null),
          new DeleteProperties(A, List.of(new PropertiesRemoval("s", null))),
          unregister(A, List.of("s"), null),
          new StartWatch(byId(A), "file:///inbox", "base", OnDuplicate.skip),
          new StopWatch(Watches.id(A, "file:///inbox", "base")),
          new RecordFact(new UploadGranted("hash", UPLOAD, 1L, null, 0L)),
          new RecordFact(new UploadCompleted(UPLOAD, null)),
          new RecordFact(
              new PacksMerged("packs/2.pack", 2L, List.of(new PackPlacement("packs/1.pack", 0L)))),
          new CreateTable("labels", null, new TableCommitted(B, 0L, 1L, 0L, 0L)),
          new RecordCommit(new TableCommitted(B, 1L, 2L, 5L, 900L), List.of()),
          new RecordFact(new TableMaintained(B, new Upkeep(2, 1, 5L, 900L, 5L))),
          new DeleteEntry(A),
          new Refuse("Request", new Failure(ErrorCode.FORBIDDEN, "No."), List.of()));

  private final GivenCatalog catalog = new GivenCatalog();

  @Test
  void theDeciderTakesEveryCommand() {
    // Parts are joined before anything is decided.
    Stream<Object> covered = Stream.concat(ACTIONS.stream(), Stream.of(new CommandPart()));
    assertThat(namesOf(covered)).hasSameElementsAs(branches(Command.getClassSchema(), "action"));

    for (Object action : ACTIONS) {
      assertThat(catalog.when(action).outcome().getError())
          .isEqualTo(action instanceof Refuse refuse ? refuse.getError() : null);
    }
  }

  @Test
  void theApplierTakesEveryEvent() {
    assertThat(GivenCatalog.replay(everyEvent())).isEqualTo(catalog.snapshot(""));
  }

  @Test
  void theProjectionTakesEveryEvent() {
    List<Event> events = everyEvent();

    assertThatCode(() -> events.forEach(new RowChanges()::add)).doesNotThrowAnyException();
  }

  @Test
  void anUnknownEventStopsBoth() {
    var unknown = new Event(1L, new Origin("r", "tester", 0L), new Count(1L));

    assertThatThrownBy(() -> Applier.apply(catalog.state(), unknown))
        .hasMessage("No applier for Count");
    assertThatThrownBy(() -> new RowChanges().add(unknown)).hasMessage("No projection for Count");
  }

  @Test
  void aGapInTheLogStopsTheApplier() {
    List<Event> events = new ArrayList<>(everyEvent());
    events.remove(1);

    assertThatThrownBy(() -> GivenCatalog.replay(events))
        .hasMessageContaining("from event 1 to event 3");
  }

  private List<Event> everyEvent() {
    ACTIONS.forEach(catalog::when);
    assertThat(namesOf(catalog.log().stream().map(Event::getChange)))
        .hasSameElementsAs(branches(Event.getClassSchema(), "change"));
    return catalog.log();
  }

  private static List<String> namesOf(Stream<Object> records) {
    return records.map(record -> ((GenericContainer) record).getSchema().getName()).toList();
  }

  private static List<String> branches(Schema record, String field) {
    return record.getField(field).schema().getTypes().stream().map(Schema::getName).toList();
  }
}
