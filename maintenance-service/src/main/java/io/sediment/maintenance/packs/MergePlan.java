package io.sediment.maintenance.packs;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * Chooses packs to merge. Packs of a like size merge once there are enough of them, so a byte is
 * copied only a few times however slowly recordings trickle in.
 */
final class MergePlan {
  /** A pack of this size is worth a read of its own. */
  static final long LARGE_BYTES = 4 << 20;

  private static final int FAN_IN = 16;
  private static final int MAX_SOURCES = 1024;
  private static final long MAX_MERGED_BYTES = 16 << 20;

  record SmallPack(String key, long sizeBytes) {}

  private MergePlan() {}

  /** Keeps the order of the packs, which is that of their age. */
  static List<List<SmallPack>> of(List<SmallPack> packs) {
    var tiers = new TreeMap<Integer, List<SmallPack>>();
    packs.forEach(pack -> tiers.computeIfAbsent(tier(pack), key -> new ArrayList<>()).add(pack));
    var merges = new ArrayList<List<SmallPack>>();
    for (List<SmallPack> tier : tiers.values()) {
      var group = new ArrayList<SmallPack>();
      long bytes = 0;
      for (SmallPack pack : tier) {
        group.add(pack);
        bytes += pack.sizeBytes();
        if (group.size() == MAX_SOURCES || bytes >= MAX_MERGED_BYTES) {
          merges.add(group);
          group = new ArrayList<>();
          bytes = 0;
        }
      }
      if (group.size() >= FAN_IN) {
        merges.add(group);
      }
    }
    return merges;
  }

  /** Counts the factors of sixteen between the pack and a large one. */
  private static int tier(SmallPack pack) {
    return LongMath.log2(LARGE_BYTES / Math.max(1, pack.sizeBytes()), RoundingMode.FLOOR) / 4;
  }
}
