package io.sediment.sql;

import io.sediment.formats.duckdb.Database;
import io.sediment.rows.Rows;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;

/** Binds, plans and runs one query, and feeds its result. */
final class Execution implements AutoCloseable {
  private final Session session;
  private final ColumnTypes types;
  private final Result result;
  private final List<Source> opened = new ArrayList<>();
  private final List<Scan> scans = new ArrayList<>();

  Execution(Session session, ColumnTypes types, Result result) {
    this.session = session;
    this.types = types;
    this.result = result;
  }

  void run(Query query, Sources sources) {
    Output output = prepare(query, sources);
    stream(session.start(output.sql()), output);
  }

  /** Runs it for its failure alone. */
  void rehearse(Query query, Sources sources) {
    session.execute("EXPLAIN ANALYZE " + prepare(query, sources).sql());
  }

  /** Closing the session waits for DuckDB's threads, so only then are the sources idle. */
  @Override
  public void close() {
    try {
      session.close();
    } finally {
      scans.forEach(Scan::release);
      opened.forEach(Source::close);
    }
  }

  private Output prepare(Query query, Sources sources) {
    List<StandIn> standIns = bind(query, new Binder(session, sources));
    if (!standIns.isEmpty()) {
      Plan plan = Plan.of(session, query);
      for (StandIn standIn : standIns) {
        Scan scan = standIn.scan(plan, result);
        scans.add(scan);
        standIn.connect(scan, plan.joins());
      }
    }
    result.throwIfFailed();
    return new Output(session, query.sql());
  }

  private List<StandIn> bind(Query query, Binder binder) {
    List<StandIn> standIns = new ArrayList<>();
    for (Reference reference : query.references()) {
      result.throwIfFailed();
      Source source = binder.open(reference);
      opened.add(source);
      standIns.add(new StandIn(session, reference.standIn(), source, types));
    }
    return standIns;
  }

  private void stream(ResultSet started, Output output) {
    int batchRows = output.batchRows(scans.stream().mapToLong(Scan::rowBytes).sum());
    try (Rows rows = Database.results(started, session.allocator(), batchRows)) {
      result.begin(output.schema(rows.schema()));
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        result.put(new VectorUnloader(batch).getRecordBatch());
      }
      result.end();
    } catch (SQLException | UncheckedIOException e) {
      throw new Session.Failure(e);
    }
  }
}
