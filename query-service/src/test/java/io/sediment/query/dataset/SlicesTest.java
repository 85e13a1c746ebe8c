package io.sediment.query.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SlicesTest {
  @Test
  void nothingIsOneEmptySlice() {
    assertThat(slices(List.of())).containsExactly(List.of());
  }

  @Test
  void aHeavyItemIsAlone() {
    assertThat(slices(List.of(99L, 1L, 99L, 4L, 6L)))
        .containsExactly(List.of(99L), List.of(1L), List.of(99L), List.of(4L, 6L));
  }

  @Test
  void slicesKeepEveryItemInOrderAndAreAsFullAsTheLimitsAllow() {
    for (int seed = 0; seed < 200; seed++) {
      var random = new Random(seed);
      List<Long> items =
          random.longs(1 + random.nextInt(30), 0, 2 + random.nextInt(14)).boxed().toList();

      List<List<Long>> slices = slices(items);

      assertThat(slices.stream().flatMap(List::stream))
          .as("seed %d", seed)
          .containsExactlyElementsOf(items);
      assertThat(slices)
          .as("seed %d", seed)
          .allMatch(slice -> slice.size() == 1 || (!slice.isEmpty() && fits(slice)));
      for (int i = 1; i < slices.size(); i++) {
        var fuller = new ArrayList<>(slices.get(i - 1));
        fuller.add(slices.get(i).get(0));
        assertThat(fits(fuller)).as("seed %d", seed).isFalse();
      }
    }
  }

  private static boolean fits(List<Long> slice) {
    return slice.size() <= 3 && slice.stream().mapToLong(Long::longValue).sum() <= 10;
  }

  private static List<List<Long>> slices(List<Long> items) {
    return Slices.of(items, 3, 10, Long::longValue);
  }
}
