package io.sediment.registry.catalog;

import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.LayerRegistered;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.RequestDecided;
import io.sediment.schemas.log.SourceDeclined;
import io.sediment.schemas.log.SourceFailure;
import io.sediment.schemas.log.SourceResult;
import io.sediment.schemas.log.Totals;
import io.sediment.schemas.log.VersionCommitted;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events that one command leads to, and the state after them. The store is not touched. */
public final class Decision {
  private static final int LISTED_FAILURES = 100;

  private final Catalog state;
  private final Origin origin;
  private final List<Event> events = new ArrayList<>();
  private @Nullable String subject;
  private int removed;
  private long rowsWritten;

  Decision(KeyValues store, Origin origin) {
    this.state = new Catalog(store);
    this.origin = origin;
  }

  public Catalog state() {
    return state;
  }

  /** Empty for a repeated request. */
  public List<Event> events() {
    return events;
  }

  public Outcome outcome() {
    return state.outcome(origin.getRequest()).orElseThrow();
  }

  public Origin origin() {
    return origin;
  }

  String request() {
    return origin.getRequest();
  }

  /** Applies the change at once, so that the rest of the command is judged against it. */
  void emit(Object change) {
    emit(origin, change);
  }

  /** For a command that reports on the requests of others. */
  void emit(Origin cause, Object change) {
    var event = new Event(state.sequence() + 1, cause, change);
    Applier.apply(state, event);
    events.add(event);
  }

  /** Names the entry that the outcome reports on. */
  void concerns(String entry) {
    subject = entry;
  }

  void countRemoved(int layers) {
    removed += layers;
  }

  void countWritten(long rows) {
    rowsWritten += rows;
  }

  long nextVersion(String entry) {
    return state.get(Key.totals(entry)).getVersion() + 1;
  }

  void commitVersion(String entry) {
    Totals totals = state.get(Key.totals(entry));
    emit(
        new VersionCommitted(
            entry,
            nextVersion(entry),
            totals.getSegments(),
            totals.getLayers(),
            totals.getSizeBytes()));
  }

  Decision conclude(String action, @Nullable Failure error, List<SourceFailure> blamed) {
    int registered = 0;
    int skipped = 0;
    int failed = 0;
    var failures = new ArrayList<>(blamed);
    for (Event event : events) {
      if (event.getChange() instanceof LayerRegistered) {
        registered++;
      } else if (event.getChange() instanceof SourceDeclined declined) {
        SourceResult source = declined.getSource();
        if (source.getError() == null) {
          skipped++;
        } else if (failed++ < LISTED_FAILURES) {
          failures.add(
              new SourceFailure(
                  source.getFile().getPath(),
                  source.getSegment(),
                  source.getLayer(),
                  source.getError()));
        }
      }
    }
    long version = subject == null ? 0 : nextVersion(subject) - 1;
    emit(
        new RequestDecided(
            action,
            new Outcome(
                request(),
                error,
                subject,
                version,
                registered,
                skipped,
                failed,
                removed,
                failures,
                rowsWritten,
                0L)));
    return this;
  }
}
