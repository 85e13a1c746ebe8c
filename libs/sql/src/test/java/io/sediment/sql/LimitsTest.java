package io.sediment.sql;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing each catalog also shows that its queries have ended and left nothing open. */
@Timeout(120)
class LimitsTest {
  private static final Duration LONG = Duration.ofMinutes(10);
  private static final Limits ONE_AT_A_TIME = new Limits(LONG, 32 << 20, 1, LONG);
  private static final int BATCH_ROWS = 10_000;
  private static final Schema NUMBERS =
      new Schema(List.of(Field.nullable("n", new ArrowType.Int(64, true))));

  /** Its first rows come at once, and then it works without end and without a source. */
  private static final String STALLS =
      "FROM range(1000000000000000) WHERE range < 2000000 OR hash(range) = 1";

  @Test
  void aLimitStopsTheScan() {
    try (Catalog catalog = new Catalog(ONE_AT_A_TIME)) {
      addEndless(catalog, batch -> {});

      assertThat(catalog.rows("FROM endless WHERE n % 2 = 1 LIMIT 2 OFFSET 10000"))
          .containsExactly("20001", "20003");
      assertThat(catalog.rows("SELECT count(*) FROM (FROM endless LIMIT 3000000)"))
          .containsExactly("3000000");
    }
  }

  @Test
  void aResultLargerThanMemoryStreamsInOrder() {
    try (Catalog catalog = new Catalog(ONE_AT_A_TIME)) {
      addEndless(catalog, batch -> {});
      try (Result result = catalog.start("SELECT n, n + 1, n + 2, n + 3 FROM endless")) {
        for (long rows = 0; rows < 5_000_000; ) {
          VectorSchemaRoot batch = requireNonNull(result.next());
          assertThat(batch.getVector(0).getObject(0)).isEqualTo(rows);
          rows += batch.getRowCount();
        }
      }
      assertThat(catalog.allocator.getPeakMemoryAllocation()).isLessThan(32 << 20);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"big JOIN small", "small JOIN big"})
  void aJoinHoldsItsSmallerSide(String join) {
    try (Catalog catalog = new Catalog(new Limits(LONG, 32 << 20, 3, LONG))) {
      catalog.add("big", 5_000_000, "SELECT range AS n FROM range(5000000)");
      catalog.add("small", 10, "SELECT range * 500000 AS n, 'label' AS label FROM range(10)");

      assertThat(catalog.rows("SELECT count(label) FROM " + join + " USING (n)"))
          .containsExactly("10");
    }
  }

  @Test
  void aQueryPastItsMemoryFailsAlone() {
    try (Catalog catalog = new Catalog(new Limits(LONG, 32 << 20, 2, LONG))) {
      addEndless(catalog, batch -> {});
      Result bystander = catalog.start("FROM range(300000) ORDER BY 1 DESC");
      assertThat(bystander.schema().getFields()).hasSize(1);

      assertThat(catalog.refusal("FROM endless ORDER BY n")).contains("its 32 MiB of memory");

      assertThat(Catalog.rows(bystander)).hasSize(300_000);
      assertThat(catalog.rows("SELECT 1")).containsExactly("1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SELECT max(n) FROM endless", "SELECT count(*) FROM (" + STALLS + ")", STALLS})
  void aQueryPastItsTimeEnds(String sql) {
    try (Catalog catalog = new Catalog(new Limits(Duration.ofMillis(500), 32 << 20, 1, LONG))) {
      addEndless(catalog, batch -> {});

      assertThatThrownBy(() -> drain(catalog.start(sql))).hasMessageContaining("limit of 0.5 s");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          range(%d)                                                      | [0,1]
          range(%d, 0, -1)                                               | [2,1]
          generate_series(1, %d)                                         | [1,2]
          range('1970-01-01', epoch_ms(%d), '1 millisecond').len()       | 2
          repeat('ab', %d)                                               | abab
          repeat('ab'::BLOB, %d).decode()                                | abab
          repeat([7], %d)                                                | [7,7]
          list_resize([7], %d, 0)                                        | [7,0]
          lpad('a', %d, '-')                                             | -a
          """)
  void aFunctionMakesNoHugeValue(String call, String withTwo) {
    try (Catalog catalog = new Catalog(ONE_AT_A_TIME)) {
      assertThat(catalog.rows("SELECT " + call.formatted(2))).containsExactly(withTwo);
      assertThat(catalog.refusal("SELECT " + call.formatted(100_000_001)))
          .contains("A function may");
    }
  }

  @Test
  void cancellingWakesTheReaderAndStopsTheScan() throws InterruptedException {
    try (Catalog catalog = new Catalog(ONE_AT_A_TIME)) {
      CountDownLatch scanning = new CountDownLatch(3);
      addEndless(catalog, batch -> scanning.countDown());
      Result result = catalog.start("SELECT max(n) FROM endless");
      CompletableFuture<List<String>> reader =
          CompletableFuture.supplyAsync(() -> Catalog.rows(result));
      scanning.await();

      result.cancel();

      assertThatThrownBy(reader::join).hasCauseInstanceOf(CancellationException.class);
      assertThat(catalog.rows("SELECT 'my turn'")).containsExactly("my turn");
    }
  }

  @Test
  void aQueryMayBeClosedAtAnyMoment() throws InterruptedException {
    Random random = new Random(1);
    try (Catalog catalog = new Catalog(Catalog.ROOMY)) {
      addEndless(catalog, batch -> {});
      for (int i = 0; i < 100; i++) {
        Result result =
            catalog.start(
                i % 2 == 0
                    ? "SELECT n::VARCHAR FROM endless"
                    : "FROM endless JOIN (FROM endless LIMIT 50000) USING (n)");
        Thread.sleep(random.nextInt(15));
        result.close();
      }
      assertThat(catalog.rows("FROM endless LIMIT 1")).containsExactly("0");
    }
  }

  @Test
  void aQueryWaitsOnlySoLongForItsTurn() {
    try (Catalog catalog = new Catalog(new Limits(LONG, 32 << 20, 1, Duration.ofSeconds(1)));
        Result unread = catalog.start(STALLS)) {
      assertThat(unread.next()).isNotNull();

      assertThat(catalog.refusal("SELECT 1")).contains("Try again shortly");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 300})
  void aSourcesFailureReachesTheReaderAsItIs(int failingBatch) {
    RuntimeException broken = new IllegalStateException("The file is gone.");
    try (Catalog catalog = new Catalog(ONE_AT_A_TIME)) {
      addEndless(
          catalog,
          batch -> {
            if (batch == failingBatch) {
              throw broken;
            }
          });

      assertThatThrownBy(() -> drain(catalog.start("FROM endless"))).isSameAs(broken);
      assertThatThrownBy(() -> catalog.rows("SELECT count(*) FROM endless")).isSameAs(broken);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000, 3_000_000})
  void anErrorInMidStreamIsNotTheEnd(int failingRow) {
    try (Catalog catalog = new Catalog(ONE_AT_A_TIME)) {
      addEndless(catalog, batch -> {});
      Result result =
          catalog.start(
              "SELECT CASE WHEN n = " + failingRow + " THEN error('halt') ELSE n END FROM endless");

      assertThatThrownBy(() -> drain(result))
          .isInstanceOfSatisfying(
              DataException.class,
              e -> assertThat(e.detail()).isEqualTo("The query failed. Halt."));
    }
  }

  private static void drain(Rows rows) {
    try (rows) {
      while (rows.next() != null) {}
    }
  }

  /** Counts up from 0, and tells of each batch before making it. */
  private static void addEndless(Catalog catalog, IntConsumer before) {
    catalog.add(
        "endless",
        NUMBERS,
        Integer.MAX_VALUE,
        conditions -> {
          AtomicInteger batches = new AtomicInteger();
          Supplier<Rows> next =
              () -> {
                before.accept(batches.get());
                return Streams.of(numbers(catalog, (long) BATCH_ROWS * batches.getAndIncrement()));
              };
          return Streams.concat(NUMBERS, Stream.generate(() -> next).iterator());
        });
  }

  private static VectorSchemaRoot numbers(Catalog catalog, long first) {
    VectorSchemaRoot batch = VectorSchemaRoot.create(NUMBERS, catalog.allocator);
    BigIntVector numbers = (BigIntVector) batch.getVector(0);
    numbers.allocateNew(BATCH_ROWS);
    for (int i = 0; i < BATCH_ROWS; i++) {
      numbers.set(i, first + i);
    }
    batch.setRowCount(BATCH_ROWS);
    return batch;
  }
}
