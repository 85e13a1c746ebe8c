package io.sediment.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.FragmentMetadata;
import org.lance.fragment.DataFile;
import org.lance.fragment.DeletionFile;
import org.lance.fragment.DeletionFileType;

class CompactionPlanTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 10, 3000})
  void smallWritesLeaveFewFragmentsAndAreRewrittenFewTimes(int mostRows) {
    var random = new Random(mostRows);
    var fragments = new ArrayList<FragmentMetadata>();
    long written = 0;
    long rewritten = 0;
    for (int commit = 1; commit <= 10_000; commit++) {
      int rows = 1 + random.nextInt(mostRows);
      fragments.add(fragment(commit, rows, 0));
      written += rows;
      if (commit % 16 == 0) {
        for (List<FragmentMetadata> run :
            CompactionPlan.of(List.copyOf(fragments), any -> false, false)) {
          int at = Collections.indexOfSubList(fragments, run);
          fragments.subList(at, at + run.size()).clear();
          fragments.add(at, fragment(run.get(0).getId(), Layout.rows(run), 0));
          rewritten += Layout.rows(run);
          assertThat(Layout.rows(run)).isLessThanOrEqualTo(NewFiles.FRAGMENT_ROWS);
        }
        assertThat((long) fragments.size()).isLessThan(40 + 3 * written / NewFiles.FRAGMENT_ROWS);
      }
    }
    assertThat(rewritten).isLessThan(5 * written);
  }

  @Test
  void aFullFragmentIsRewrittenOnlyOnceMuchOfItIsDeleted() {
    int full = NewFiles.FRAGMENT_ROWS;
    List<FragmentMetadata> fragments =
        List.of(fragment(0, full, full / 5), fragment(1, full, full / 3), fragment(2, full, 0));

    assertThat(CompactionPlan.of(fragments, any -> false, false))
        .containsExactly(List.of(fragments.get(1)));
    assertThat(CompactionPlan.of(fragments, any -> false, true)).hasSize(2);
    assertThat(CompactionPlan.of(fragments, any -> true, true)).isEmpty();
  }

  private static FragmentMetadata fragment(int id, long rows, long deleted) {
    var file =
        new DataFile(id + "-" + rows, new int[] {0}, new int[] {0}, 2, 1, 1000 + 150 * rows, null);
    return new FragmentMetadata(
        id,
        List.of(file),
        rows,
        deleted == 0 ? null : new DeletionFile(1, 1, deleted, DeletionFileType.BITMAP, null),
        null);
  }
}
