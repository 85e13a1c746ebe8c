package io.sediment.registry.catalog;

import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Watches;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.StartWatch;
import io.sediment.schemas.log.StopWatch;
import io.sediment.schemas.log.WatchStarted;
import io.sediment.schemas.log.WatchStopped;

/** Decides which folders are watched. */
final class WatchDecider {
  private WatchDecider() {}

  static void start(Decision decision, Entry dataset, StartWatch command) {
    Names.checkLayer(command.getLayer());
    if (dataset.kind() != EntryKind.DATASET) {
      throw CatalogException.invalid("'%s' holds no recordings.", dataset.name());
    }
    String id = Watches.id(dataset.id(), command.getUrl(), command.getLayer());
    var watch =
        new WatchStarted(
            id, dataset.id(), command.getUrl(), command.getLayer(), command.getOnDuplicate());
    if (decision.state().find(Key.watch(id)).filter(watch::equals).isEmpty()) {
      decision.emit(watch);
    }
  }

  static void stop(Decision decision, StopWatch command) {
    if (decision.state().find(Key.watch(command.getWatch())).isEmpty()) {
      throw CatalogException.of(ErrorCode.NOT_FOUND, "Watch %s was not found.", command.getWatch());
    }
    decision.emit(new WatchStopped(command.getWatch()));
  }
}
