package io.sediment.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.rows.Suggestions;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** An engine over tables in memory, which records its scans and checks that nothing stays open. */
final class Catalog implements Sources, AutoCloseable {
  static final Limits ROOMY =
      new Limits(Duration.ofMinutes(1), 256 << 20, 4, Duration.ofMinutes(1));

  record Scanned(String table, List<String> columns, List<Condition> conditions) {}

  private record Table(Schema schema, long rows, Function<List<Condition>, Rows> read) {}

  final BufferAllocator allocator = new RootAllocator();
  final List<Scanned> scans = new CopyOnWriteArrayList<>();

  private final List<Arguments> arguments = new CopyOnWriteArrayList<>();
  private final SqlEngine engine;
  private final Map<String, Table> tables = new HashMap<>();
  private final AtomicInteger open = new AtomicInteger();

  Catalog(Limits limits) {
    this.engine = new SqlEngine(limits, allocator);
  }

  void add(String name, Schema schema, long rows, Function<List<Condition>, Rows> read) {
    tables.put(name, new Table(schema, rows, read));
  }

  void add(String name, Supplier<VectorSchemaRoot> batch) {
    try (VectorSchemaRoot sample = batch.get()) {
      add(name, sample.getSchema(), sample.getRowCount(), conditions -> Streams.of(batch.get()));
    }
  }

  /** A table with the rows of a query. */
  void add(String name, long rows, String query) {
    try (Result sample = start("FROM (" + query + ") LIMIT 0")) {
      add(name, sample.schema(), rows, conditions -> start(query));
    }
  }

  Result start(String sql) {
    return engine.start(sql, null, this);
  }

  /** Each row as its cells' text, with commas between. */
  List<String> rows(String sql) {
    return rows(start(sql));
  }

  List<String> rows(String sql, String jsonParameters) {
    try {
      return rows(engine.start(sql, new ObjectMapper().readTree(jsonParameters), this));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> rows(Rows result) {
    List<String> rows = new ArrayList<>();
    try (result) {
      for (VectorSchemaRoot batch = result.next(); batch != null; batch = result.next()) {
        for (int i = 0; i < batch.getRowCount(); i++) {
          StringJoiner row = new StringJoiner(",");
          for (var column : batch.getFieldVectors()) {
            row.add(String.valueOf(column.getObject(i)));
          }
          rows.add(row.toString());
        }
      }
    }
    return rows;
  }

  Arguments lastArguments() {
    return arguments.get(arguments.size() - 1);
  }

  Schema schema(String sql) {
    try (Result result = start(sql)) {
      return result.schema();
    }
  }

  String refusal(String sql) {
    DataException refusal = catchThrowableOfType(DataException.class, () -> rows(sql));
    assertThat(refusal).as(sql).isNotNull();
    return refusal.detail();
  }

  @Override
  public Source table(String name, Arguments at) {
    Table table = tables.get(name);
    if (table == null) {
      throw DataException.invalid(
          "There is no table '%s'.%s", name, Suggestions.nearest(name, tables.keySet()));
    }
    arguments.add(at);
    open.incrementAndGet();
    return new Source() {
      @Override
      public Schema schema() {
        return table.schema();
      }

      @Override
      public long estimatedRows() {
        return table.rows();
      }

      @Override
      public Rows scan(List<String> columns, List<Condition> conditions) {
        scans.add(new Scanned(name, columns, conditions));
        Rows rows = Streams.select(table.read().apply(conditions), columns);
        open.incrementAndGet();
        return Streams.onClose(rows, open::decrementAndGet);
      }

      @Override
      public void close() {
        open.decrementAndGet();
      }
    };
  }

  @Override
  public Set<String> functions() {
    return Set.of("frame");
  }

  @Override
  public Source call(String function, Arguments given) {
    Arguments declared = given.declared("name", "contents", "values", "fill");
    return table(declared.requiredText("name"), declared);
  }

  @Override
  public void close() {
    engine.close();
    assertThat(open).hasValue(0);
    allocator.close();
  }
}
