package io.sediment.sql;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sediment.formats.duckdb.Database;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Runs SELECT statements over {@link Sources}. DuckDB's library loads with the first. */
public final class SqlEngine implements AutoCloseable {
  private static final long WATCH_MILLIS = 100;
  private static final int MAX_PARSED_CHARACTERS = 500_000;
  private static final Duration CLOSING_TIME = Duration.ofSeconds(20);

  private final Limits limits;
  private final BufferAllocator allocator;
  private final Pool<Parser> parsers;

  /** A memory limit holds for a whole database, so each running query has one to itself. */
  private final Pool<Database> databases;

  /** By the text and the parameters. Parsing knows no catalog, so nothing here grows stale. */
  private final Cache<List<String>, Query> parsed =
      Caffeine.newBuilder()
          .maximumWeight(MAX_PARSED_CHARACTERS)
          .<List<String>, Query>weigher(
              (text, query) -> text.get(0).length() + text.get(1).length() + query.sql().length())
          .build();

  private final ColumnTypes types = new ColumnTypes();
  private final Semaphore turns;
  private final Set<Result> running = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder()
              .setThreadFactory(work -> new Thread(null, work, "sql", Parser.STACK_BYTES))
              .setDaemon(true)
              .build());
  private final ScheduledExecutorService watchdog =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("sql-watchdog").setDaemon(true).build());

  public SqlEngine(Limits limits, BufferAllocator allocator) {
    this.limits = limits;
    this.allocator = allocator;
    this.parsers = new Pool<>(() -> new Parser(allocator), Parser::close);
    this.databases = new Pool<>(this::openDatabase, Database::close);
    this.turns = new Semaphore(limits.concurrency(), true);
  }

  /**
   * Starts a query, once it has its turn. Any fault in it is thrown by the result.
   *
   * @param parameters an array for {@code ?} and {@code $1}, or an object for {@code $name}
   */
  public Result start(String sql, @Nullable JsonNode parameters, Sources sources) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turns, limits.longestWait())) {
      throw DataException.of(
          ErrorCode.UNAVAILABLE,
          "%d SQL queries are running. Try again shortly, and close results that you do not read.",
          limits.concurrency());
    }
    Job job = new Job(sql, parameters, sources);
    running.add(job.result);
    threads.execute(job);
    return job.result;
  }

  /** Cancels the running queries, and waits until they have let go of their sources. */
  @Override
  public void close() {
    running.forEach(Result::cancel);
    threads.shutdown();
    if (Uninterruptibles.awaitTerminationUninterruptibly(threads, CLOSING_TIME)) {
      watchdog.shutdown();
    }
    parsers.close();
    databases.close();
  }

  private final class Job implements Runnable {
    private final String sql;
    private final @Nullable JsonNode parameters;
    private final Sources sources;
    private final Result result = new Result(allocator);
    private final long beganNanos = System.nanoTime();

    Job(String sql, @Nullable JsonNode parameters, Sources sources) {
      this.sql = sql;
      this.parameters = parameters;
      this.sources = sources;
    }

    @Override
    public void run() {
      try {
        runOrExplain(parse());
      } catch (Session.Failure e) {
        result.fail(Errors.from(e, limits.memoryBytes()));
      } catch (RuntimeException e) {
        result.fail(e);
      } catch (SQLException | Error e) {
        result.fail(new IllegalStateException("The query could not be run.", e));
      } finally {
        running.remove(result);
        turns.release();
      }
    }

    private Query parse() throws SQLException {
      List<String> text = List.of(sql, String.valueOf(parameters));
      Query known = parsed.getIfPresent(text);
      if (known != null) {
        return known;
      }
      Parser parser = parsers.take();
      try {
        Query query = parser.parse(sql, parameters);
        parsed.put(text, query);
        return query;
      } finally {
        parsers.giveBack(parser);
      }
    }

    private void runOrExplain(Query query) throws SQLException {
      try {
        attempt(execution -> execution.run(query, sources));
      } catch (Session.Failure e) {
        if (e.lostItsCause() && !result.hasFailed()) {
          attempt(execution -> execution.rehearse(query, sources));
        }
        throw e;
      }
    }

    /**
     * It all happens in one transaction that never commits. So no other query sees what it creates,
     * and {@code now()} is the same when planning and when running.
     */
    private void attempt(Consumer<Execution> action) throws SQLException {
      Database database = databases.take();
      Database own = database.connect();
      own.connection().setAutoCommit(false);
      Session session = new Session(own, allocator);
      Future<?> watch =
          watchdog.scheduleWithFixedDelay(
              () -> watch(session), WATCH_MILLIS, WATCH_MILLIS, MILLISECONDS);
      try (Execution execution = new Execution(session, types, result)) {
        action.accept(execution);
      } finally {
        watch.cancel(false);
        databases.giveBack(database);
      }
    }

    /** It interrupts again and again, since DuckDB forgets an interrupt between two statements. */
    private void watch(Session session) {
      if (System.nanoTime() - beganNanos > limits.timeout().toNanos()) {
        result.fail(timedOut());
      }
      if (result.hasFailed()) {
        session.interrupt();
      }
    }
  }

  private Database openDatabase() throws SQLException {
    Database database =
        Session.open(
            Map.of(
                "memory_limit",
                limits.memoryBytes() + "B",
                "disabled_optimizers",
                Plan.DISABLED_OPTIMIZERS));
    Estimate.register(database.connection());
    Bounds.install(database.connection());
    return database;
  }

  private DataException timedOut() {
    return DataException.of(
        ErrorCode.TOO_LARGE,
        "The query ran for longer than its limit of %s s. Narrow it, or raise"
            + " sediment.sql.timeout.",
        limits.timeout().toMillis() / 1000.0);
  }
}
