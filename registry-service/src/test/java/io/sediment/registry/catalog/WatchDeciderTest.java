package io.sediment.registry.catalog;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.byId;
import static io.sediment.registry.Commands.createDataset;
import static io.sediment.registry.Commands.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.platform.model.Watches;
import io.sediment.registry.GivenCatalog;
import io.sediment.schemas.log.EntryCreated;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.StartWatch;
import io.sediment.schemas.log.StopWatch;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.WatchStarted;
import io.sediment.schemas.log.WatchStopped;
import org.junit.jupiter.api.Test;

class WatchDeciderTest {
  private static final String INBOX = "file:///inbox";
  private static final String WATCH = Watches.id(A, INBOX, "base");

  private final GivenCatalog catalog = new GivenCatalog();

  @Test
  void startingCreatesTheDatasetIfNeedBe() {
    assertThat(catalog.when(start(OnDuplicate.skip)).changes())
        .hasAtLeastOneElementOfType(EntryCreated.class)
        .endsWith(new WatchStarted(WATCH, A, INBOX, "base", OnDuplicate.skip));
  }

  @Test
  void theSameJobIsOneWatchWhoseModeMayChange() {
    catalog.given(start(OnDuplicate.skip));

    catalog.when(start(OnDuplicate.skip)).thenChanges();
    catalog
        .when(start(OnDuplicate.replace))
        .thenChanges(new WatchStarted(WATCH, A, INBOX, "base", OnDuplicate.replace));
  }

  @Test
  void aWatchStopsOnce() {
    catalog.given(start(OnDuplicate.skip));

    catalog.when(new StopWatch(WATCH)).thenChanges(new WatchStopped(WATCH));
    catalog.when(new StopWatch(WATCH)).thenRefused(ErrorCode.NOT_FOUND, WATCH);
  }

  @Test
  void aWatchNeedsALayerNameAndADatasetOfRecordings() {
    catalog.given(createDataset(A, "drives"));

    catalog
        .when(new StartWatch(byId(A), INBOX, "", OnDuplicate.skip))
        .thenRefused(ErrorCode.INVALID, "layer name");
    catalog
        .when(new StartWatch(named("__as_" + A), INBOX, "base", OnDuplicate.skip))
        .thenRefused(ErrorCode.INVALID, "holds no recordings");
  }

  private static StartWatch start(OnDuplicate mode) {
    return new StartWatch(new Target(A, "drives"), INBOX, "base", mode);
  }
}
