package io.sediment.tables;

import io.sediment.rows.DataException;
import io.sediment.schemas.log.AcceptedWrite;
import io.sediment.schemas.log.RecordCommit;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.schemas.log.TableWrite;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The registry's rules for one table, in memory. It can lose what it is sent, as a crash does. */
final class MemoryLog implements TableLog {
  /** The newest commit of each version. */
  final NavigableMap<Long, TableCommitted> commits = new TreeMap<>();

  final Map<String, AcceptedWrite> accepted = new HashMap<>();
  final Map<String, DataException> refused = new HashMap<>();
  boolean losing;

  MemoryLog(TableCommitted first) {
    commits.put(first.getVersion(), first);
  }

  TableCommitted head() {
    return commits.lastEntry().getValue();
  }

  @Override
  public synchronized Known read(Collection<String> requests) {
    return new Known(
        head(), false, requests.stream().filter(this::isDecided).collect(Collectors.toSet()));
  }

  @Override
  public synchronized void report(RecordCommit report, Snapshot committed) {
    if (losing) {
      return;
    }
    if (report.getCommit().getLanceVersion() > head().getLanceVersion()) {
      commits.put(report.getCommit().getVersion(), report.getCommit());
    }
    report.getWrites().stream()
        .filter(write -> !isDecided(write.getOrigin().getRequest()))
        .forEach(write -> accepted.put(write.getOrigin().getRequest(), write));
  }

  @Override
  public synchronized void refuse(TableWrite request, DataException reason) {
    if (!losing && !isDecided(request.getOrigin().getRequest())) {
      refused.put(request.getOrigin().getRequest(), reason);
    }
  }

  @Override
  public DataException explain(Throwable failure) {
    if (failure instanceof DataException known) {
      return known;
    }
    throw new AssertionError(failure);
  }

  @Override
  public void settle() {}

  private boolean isDecided(String request) {
    return accepted.containsKey(request) || refused.containsKey(request);
  }
}
