package io.sediment.tables;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.lance.FragmentMetadata;

/**
 * Chooses runs of neighbouring fragments to rewrite. Past versions keep the old files, so it merges
 * like with like: a row is rewritten once for each eightfold growth of its fragment.
 */
final class CompactionPlan {
  private static final int FAN_IN = 8;
  private static final int LEVELS = 6;

  /** However their sizes fall, so many small fragments in a row are merged. */
  private static final int LONGEST_RUN = 64;

  private static final double FULL_BYTES = 64 << 20;

  private CompactionPlan() {}

  /** With {@code thorough}, it merges all small neighbours. Pinned fragments stay as they are. */
  static List<List<FragmentMetadata>> of(
      List<FragmentMetadata> fragments, Predicate<FragmentMetadata> pinned, boolean thorough) {
    var plan = new ArrayList<List<FragmentMetadata>>();
    for (List<FragmentMetadata> run :
        runs(fragments, each -> fullness(each) < 0.5 && !pinned.test(each))) {
      choose(run, thorough || run.size() > LONGEST_RUN ? -1 : LEVELS - 1, plan);
    }
    Set<FragmentMetadata> merged = plan.stream().flatMap(List::stream).collect(Collectors.toSet());
    fragments.stream()
        .filter(each -> !merged.contains(each) && !pinned.test(each))
        .filter(
            each ->
                thorough
                    ? 10 * each.getNumDeletions() >= each.getPhysicalRows()
                    : 4 * each.getNumDeletions() >= each.getPhysicalRows() && level(each) > 2)
        .forEach(each -> plan.add(List.of(each)));
    return plan;
  }

  /** The run has no fragment above the level. With a level of -1, all of it is merged. */
  private static void choose(
      List<FragmentMetadata> run, int level, List<List<FragmentMetadata>> plan) {
    if (level < 0 || run.stream().filter(each -> level(each) == level).count() >= FAN_IN) {
      Fragments.bins(run, CompactionPlan::fullness).stream()
          .filter(bin -> bin.size() > 1)
          .forEach(plan::add);
    } else if (level > 0) {
      runs(run, each -> level(each) < level).forEach(lower -> choose(lower, level - 1, plan));
    }
  }

  private static List<List<FragmentMetadata>> runs(
      List<FragmentMetadata> fragments, Predicate<FragmentMetadata> member) {
    var runs = new ArrayList<List<FragmentMetadata>>();
    int start = 0;
    for (int end = 0; end <= fragments.size(); end++) {
      if (end == fragments.size() || !member.test(fragments.get(end))) {
        if (end > start) {
          runs.add(fragments.subList(start, end));
        }
        start = end + 1;
      }
    }
    return runs;
  }

  /** The share of a full fragment that its live rows are, by count or by size. */
  private static double fullness(FragmentMetadata fragment) {
    double live = (double) fragment.getNumRows() / fragment.getPhysicalRows();
    return Math.max(
        (double) fragment.getNumRows() / NewFiles.FRAGMENT_ROWS,
        live * Layout.sizeBytes(fragment) / FULL_BYTES);
  }

  private static int level(FragmentMetadata fragment) {
    int belowFull = (int) (-Math.log(fullness(fragment)) / Math.log(FAN_IN));
    return Ints.constrainToRange(LEVELS - 1 - belowFull, 0, LEVELS - 1);
  }
}
