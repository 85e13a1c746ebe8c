package io.sediment.datasets;

import com.google.common.primitives.Longs;
import io.sediment.schemas.pack.ChunkIndex;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A few numbers that stand for a layer's chunk ids: their smallest hashes. Two layers with the same
 * chunks have the same sketch, and two that share many very likely share a number.
 */
public final class ChunkSketch {
  private static final int SIZE = 6;

  private ChunkSketch() {}

  public static List<Long> of(ChunkIndex index) {
    ByteBuffer ids = index.getIds().asReadOnlyByteBuffer();
    long[] hashes = new long[index.getSizesCount()];
    for (int chunk = 0; chunk < hashes.length; chunk++) {
      hashes[chunk] = mix(mix(ids.getLong()) + ids.getLong());
    }
    Arrays.sort(hashes);
    return Longs.asList(Arrays.copyOf(hashes, Math.min(SIZE, hashes.length)));
  }

  /** Sketches are in the log, so this may never change. */
  private static long mix(long value) {
    long spread = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    spread = (spread ^ (spread >>> 29)) * 0xBF58476D1CE4E5B9L;
    return spread ^ (spread >>> 32);
  }
}
