package io.sediment.maintenance.packs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.sediment.maintenance.packs.MergePlan.SmallPack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergePlanTest {
  @Test
  void waitsForSixteenPacksOfALikeSize() {
    List<SmallPack> mixed =
        Stream.concat(packs(15, 2000).stream(), packs(15, 500_000).stream()).toList();

    assertThat(MergePlan.of(List.of())).isEmpty();
    assertThat(MergePlan.of(mixed)).isEmpty();
    assertThat(MergePlan.of(packs(16, 2000))).containsExactly(packs(16, 2000));
  }

  @Test
  void aBacklogIsCutIntoBoundedMergesInItsOrder() {
    List<SmallPack> tiny = packs(2100, 100);

    assertThat(MergePlan.of(tiny)).isEqualTo(Lists.partition(tiny, 1024));
    assertThat(MergePlan.of(packs(20, 3 << 20))).extracting(List::size).containsExactly(6, 6, 6);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void aTrickleLeavesFewPacksAndCopiesEachByteAFewTimes(int seed) {
    var random = new Random(seed);
    var small = new ArrayList<SmallPack>();
    var copies = new HashMap<SmallPack, Integer>();
    for (int round = 0; round < 3000; round++) {
      // From just over 1 KiB, which is three factors of sixteen below a large pack.
      small.add(new SmallPack("new-" + round, 1025 + random.nextInt(1 << (8 + seed * 13 / 7))));
      for (List<SmallPack> merge : MergePlan.of(small)) {
        merge.forEach(
            source -> assertThat(small.remove(source)).as("%s is merged once", source).isTrue());
        var merged =
            new SmallPack(
                "merged-" + copies.size(), merge.stream().mapToLong(SmallPack::sizeBytes).sum());
        copies.put(
            merged,
            1
                + merge.stream()
                    .mapToInt(source -> copies.getOrDefault(source, 0))
                    .max()
                    .orElseThrow());
        if (merged.sizeBytes() < MergePlan.LARGE_BYTES) {
          small.add(merged);
        }
      }
      assertThat(small.size()).isLessThanOrEqualTo(3 * 16);
    }
    assertThat(Collections.max(copies.values())).isLessThanOrEqualTo(3);
  }

  private static List<SmallPack> packs(int count, long sizeBytes) {
    return IntStream.range(0, count)
        .mapToObj(i -> new SmallPack(sizeBytes + "-" + i, sizeBytes))
        .toList();
  }
}
