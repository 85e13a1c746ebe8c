package io.sediment.platform.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ThreadsTest {
  private static final List<Integer> ITEMS = IntStream.range(0, 1000).boxed().toList();

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 500})
  void mapsEachItemOnceAndKeepsTheOrder(int parallelism) {
    var calls = new AtomicInteger();

    List<String> results =
        Threads.map(
            ITEMS,
            parallelism,
            item -> {
              calls.incrementAndGet();
              return item.toString();
            });

    assertThat(results).isEqualTo(ITEMS.stream().map(String::valueOf).toList());
    assertThat(calls).hasValue(ITEMS.size());
  }

  @Test
  void mapsNothingToNothing() {
    assertThat(Threads.map(List.of(), 4, String::valueOf)).isEmpty();
  }

  @Test
  void usesAsManyThreadsAsAskedAndTheCallerIsOne() {
    var allAtWork = new CountDownLatch(4);

    List<Thread> workers =
        Threads.map(
            ITEMS,
            4,
            item -> {
              meet(allAtWork);
              return Thread.currentThread();
            });

    assertThat(Set.copyOf(workers)).hasSize(4).contains(Thread.currentThread());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFailureOnAnyThreadIsThrownAsItWas(boolean onCaller) {
    Thread caller = Thread.currentThread();
    var bothAtWork = new CountDownLatch(2);
    var failure = new IllegalStateException("broken");

    assertThatThrownBy(
            () ->
                Threads.map(
                    ITEMS,
                    2,
                    item -> {
                      meet(bothAtWork);
                      if (Thread.currentThread().equals(caller) == onCaller) {
                        throw failure;
                      }
                      return item;
                    }))
        .isSameAs(failure);
  }

  @Test
  void aFailureEndsTheWork() {
    var started = new ArrayList<Integer>();

    assertThatThrownBy(
            () ->
                Threads.map(
                    ITEMS,
                    1,
                    item -> {
                      started.add(item);
                      return 1 / (2 - item);
                    }))
        .isInstanceOf(ArithmeticException.class);
    assertThat(started).containsExactly(0, 1, 2);
  }

  private static void meet(CountDownLatch others) {
    others.countDown();
    assertThat(Uninterruptibles.awaitUninterruptibly(others, Duration.ofSeconds(30))).isTrue();
  }
}
