package io.sediment.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.AcceptedWrite;
import io.sediment.schemas.log.CommitNote;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.RecordCommit;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.schemas.log.TableWrite;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.lance.operation.CreateIndex;
import org.lance.operation.Operation;

/**
 * The one writer of a table. Its Lance commit is the decision: it holds the requests that it
 * applied, and a second writer's commit from the same version fails. The log then records it.
 */
public final class TableWriter implements AutoCloseable {
  private final String entry;
  private final TableFolder folder;
  private final boolean shared;
  private final Tickets tickets;
  private final TableLog log;

  /** Requests that are decided, and that the log had not shown when it was last read. */
  private final Set<String> unlogged = new HashSet<>();

  private @Nullable Snapshot head;
  private long version;

  /** A table is {@code shared} if other programs are expected to commit to it too. */
  public TableWriter(
      String entry, TableFolder folder, boolean shared, Tickets tickets, TableLog log) {
    this.entry = entry;
    this.folder = folder;
    this.shared = shared;
    this.tickets = tickets;
    this.log = log;
  }

  /**
   * Decides each request that has no outcome yet, in order. If it throws, a passing fault is in the
   * way, and the same requests must be given again.
   */
  public void write(List<TableWrite> requests) {
    write(requests, true);
  }

  /**
   * Unless {@code patient}, a request that meets such a fault before any commit is refused. A
   * damaged file can look like an outage, and must not hold up the table's other writes for good.
   */
  public void write(List<TableWrite> requests, boolean patient) {
    var undecided = new LinkedHashMap<String, TableWrite>();
    requests.forEach(request -> undecided.putIfAbsent(request.getOrigin().getRequest(), request));
    try {
      decide(undecided, patient);
    } catch (RuntimeException e) {
      // A commit may have landed all the same, so the next attempt starts as a successor would.
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    if (head != null) {
      head.close();
      head = null;
    }
  }

  private void decide(Map<String, TableWrite> undecided, boolean patient) {
    try {
      TableLog.Known known = refresh(undecided);
      if (known.deleted()) {
        throw DataException.of(ErrorCode.NOT_FOUND, "Table %s was deleted.", entry);
      }
    } catch (RuntimeException failure) {
      DataException reason = lasting(failure);
      close();
      log.settle();
      forgetDecided(undecided);
      undecided.values().forEach(request -> refuse(request, reason));
      return;
    }
    int groupLimit = Integer.MAX_VALUE;
    while (!undecided.isEmpty()) {
      groupLimit = decideNext(undecided.values(), groupLimit, patient) ? groupLimit : 1;
      undecided.keySet().removeIf(unlogged::contains);
    }
  }

  private TableLog.Known refresh(Map<String, TableWrite> undecided) {
    if (head == null) {
      takeOver();
    }
    TableLog.Known known = forgetDecided(undecided);
    if (known.head().getLanceVersion() > snapshot().lanceVersion()) {
      // The table has been another writer's in the meantime.
      close();
      return refresh(undecided);
    }
    if (shared) {
      catchUp();
      undecided.keySet().removeIf(unlogged::contains);
    }
    return known;
  }

  private TableLog.Known forgetDecided(Map<String, TableWrite> undecided) {
    TableLog.Known known = log.read(Sets.union(undecided.keySet(), unlogged));
    unlogged.removeAll(known.decided());
    undecided.keySet().removeIf(id -> known.decided().contains(id) || unlogged.contains(id));
    return known;
  }

  private void takeOver() {
    log.settle();
    TableCommitted logged = log.read(List.of()).head();
    version = logged.getVersion();
    if (!shared) {
      folder.discardTornManifest(logged.getLanceVersion());
    }
    if (!follow(logged.getLanceVersion())) {
      head = folder.open(logged.getLanceVersion());
    }
  }

  /** Reports the commits that were made after the head. Returns whether there were any. */
  @CanIgnoreReturnValue
  private boolean catchUp() {
    return follow(snapshot().lanceVersion());
  }

  private boolean follow(long after) {
    long newest = folder.newestVersion();
    if (newest < after) {
      throw DataException.of(
          ErrorCode.SOURCE_CHANGED,
          "The table at %s has lost versions that Sediment knows. Restore it, or register it anew.",
          folder.url());
    }
    for (long lanceVersion = after + 1; lanceVersion <= newest; lanceVersion++) {
      // Another program may have cleaned up its past.
      if (!shared || lanceVersion == newest || folder.manifest(lanceVersion).isPresent()) {
        if (shared) {
          folder.manifest(lanceVersion).ifPresent(each -> ForeignManifests.check(folder, each));
        }
        try (Snapshot next = folder.open(lanceVersion)) {
          next.checkAdoptable();
          folder.syncManifest(lanceVersion);
          advance(next, CommitNotes.read(entry, next));
        }
      }
    }
    return newest > after;
  }

  private void advance(Snapshot next, CommitNote note) {
    long nextVersion = version + (note.getChangesContent() ? 1 : 0);
    log.report(new RecordCommit(next.describe(entry, nextVersion), note.getWrites()), next);
    note.getWrites().forEach(write -> unlogged.add(write.getOrigin().getRequest()));
    Preconditions.checkState(next.retain());
    close();
    head = next;
    version = nextVersion;
  }

  /** Returns false if a group failed as a whole, so that its requests must go one by one. */
  private boolean decideNext(Collection<TableWrite> waiting, int groupLimit, boolean patient) {
    var accepted = new LinkedHashMap<TableWrite, AcceptedWrite>();
    var refused = new LinkedHashMap<TableWrite, DataException>();
    try (var draft = new Draft(snapshot())) {
      for (TableWrite request : Iterables.limit(waiting, groupLimit)) {
        boolean alone = false;
        try (Tickets.Ticket ticket = tickets.read(request)) {
          // The caller of a conditional write goes on from its version, and knows of no other
          // write.
          alone =
              request.getExpectedVersion() != null || !Draft.groups(ticket, snapshot().columns());
          if (alone && !(accepted.isEmpty() && refused.isEmpty())) {
            break;
          }
          if (ticket.change() instanceof Change.Refresh) {
            advance(snapshot(), new CommitNote(false, List.of(accept(request, new Counts(0, 0)))));
            return true;
          }
          checkVersion(request);
          accepted.put(request, accept(request, draft.apply(ticket)));
        } catch (RuntimeException | OutOfMemoryError failure) {
          refused.put(request, patient ? lasting(failure) : log.explain(failure));
        }
        if (alone) {
          break;
        }
      }
      try {
        if (!accepted.isEmpty()) {
          commit(draft.finish(), List.copyOf(accepted.values()));
        }
      } catch (RuntimeException | OutOfMemoryError failure) {
        DataException reason = lasting(failure);
        if (accepted.size() + refused.size() > 1) {
          catchUp();
          return false;
        }
        accepted.keySet().forEach(request -> refused.put(request, reason));
        accepted.clear();
      }
    }
    // With no commit to fence them, refusals must not rest on a version that is out of date.
    if (!accepted.isEmpty() || !catchUp()) {
      refused.forEach(this::refuse);
    }
    return true;
  }

  private void checkVersion(TableWrite request) {
    Long expected = request.getExpectedVersion();
    if (expected != null && expected != version) {
      throw DataException.of(
          ErrorCode.PRECONDITION_FAILED,
          "The table is at version %d, not %d. Read it again, then retry.",
          version,
          expected);
    }
  }

  private void commit(Edit edit, List<AcceptedWrite> writes) {
    if (!edit.outdated().isEmpty()) {
      CreateIndex removal =
          CreateIndex.builder()
              .withNewIndices(List.of())
              .withRemovedIndices(edit.outdated())
              .build();
      if (!commit(removal, new CommitNote(false, List.of()))) {
        throw DataException.of(ErrorCode.UNAVAILABLE, "Another writer has committed meanwhile.");
      }
    }
    commit(edit.operation(), new CommitNote(edit.changesContent(), writes));
  }

  /** Returns false if Lance put it on top of other commits, which it found no conflict with. */
  @CanIgnoreReturnValue
  private boolean commit(Operation operation, CommitNote note) {
    long nextVersion = version + (note.getChangesContent() ? 1 : 0);

    try (Snapshot next =
        folder.commit(snapshot(), operation, CommitNotes.write(entry, nextVersion, note))) {
      boolean direct = next.lanceVersion() == snapshot().lanceVersion() + 1;
      if (direct) {
        advance(next, note);
      } else {
        catchUp();
      }
      return direct;
    }
  }

  private void refuse(TableWrite request, DataException reason) {
    log.refuse(request, reason);
    unlogged.add(request.getOrigin().getRequest());
  }

  private Snapshot snapshot() {
    return requireNonNull(head);
  }

  private static AcceptedWrite accept(TableWrite request, Counts counts) {
    return new AcceptedWrite(
        request.getOrigin(), request.getAction(), counts.written(), counts.removed());
  }

  /** Says why a request is refused, or throws again a fault that may pass. */
  private DataException lasting(Throwable failure) {
    DataException reason = log.explain(failure);
    if (reason.code() == ErrorCode.UNAVAILABLE) {
      throw reason;
    }
    return reason;
  }
}
