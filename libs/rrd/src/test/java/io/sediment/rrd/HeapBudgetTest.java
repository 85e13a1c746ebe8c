package io.sediment.rrd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeapBudgetTest {
  private static final int MEGABYTE = 1 << 20;

  private final HeapBudget budget = new HeapBudget(2 * MEGABYTE);

  @Test
  void refusesWhatCouldNeverFit() {
    assertThatThrownBy(() -> budget.spend(3 * MEGABYTE, () -> 0))
        .isInstanceOf(RrdException.class)
        .hasMessageContaining("more memory");
  }

  @Test
  void threadsTogetherStayWithinIt() throws InterruptedException {
    AtomicInteger running = new AtomicInteger();
    AtomicInteger peak = new AtomicInteger();
    Runnable work =
        () ->
            IntStream.range(0, 200)
                .forEach(
                    round ->
                        budget.spend(
                            MEGABYTE,
                            () -> {
                              peak.accumulateAndGet(running.incrementAndGet(), Math::max);
                              LockSupport.parkNanos(1000);
                              return running.decrementAndGet();
                            }));
    List<Thread> threads = Stream.generate(() -> new Thread(work)).limit(8).toList();

    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }

    assertThat(peak.get()).isBetween(1, 2);
  }
}
