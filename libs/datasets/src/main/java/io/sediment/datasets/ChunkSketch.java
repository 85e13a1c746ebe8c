package io.sediment.datasets;

import com.google.common.primitives.Longs;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.pack.ChunkIndex;
import java.util.Arrays;
import java.util.List;

/**
 * A few numbers, or marks, that stand for a layer's chunk ids. Each static chunk has one, since
 * recordings that are otherwise unrelated often share a model or a calibration. Of the temporal
 * chunks only the smallest marks are kept: two layers that share many very likely share one of
 * those.
 */
public final class ChunkSketch {
  private static final int TEMPORAL_MARKS = 6;
  private static final int STATIC_MARKS = 128;

  private ChunkSketch() {}

  public static List<Long> of(ChunkIndex index) {
    long[] marks = new long[index.getIsStaticCount()];
    Arrays.setAll(marks, chunk -> mark(index, chunk));
    Arrays.sort(marks);
    int kept = 0;
    int temporal = 0;
    int statics = 0;
    for (long mark : marks) {
      if (isStatic(mark) ? statics++ < STATIC_MARKS : temporal++ < TEMPORAL_MARKS) {
        marks[kept++] = mark;
      }
    }
    return Longs.asList(Arrays.copyOf(marks, kept));
  }

  /** Marks are in the log, so this may never change. */
  public static long mark(ChunkIndex index, int chunk) {
    Tuid id = Tuid.of(index.getIds(), chunk);
    long hash = mix(mix(id.nanos()) + id.counter());
    return index.getIsStatic(chunk) ? hash | 1 : hash & ~1;
  }

  public static boolean isStatic(long mark) {
    return (mark & 1) == 1;
  }

  private static long mix(long value) {
    long spread = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    spread = (spread ^ (spread >>> 29)) * 0xBF58476D1CE4E5B9L;
    return spread ^ (spread >>> 32);
  }
}
