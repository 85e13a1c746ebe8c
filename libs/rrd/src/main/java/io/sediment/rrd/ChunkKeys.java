package io.sediment.rrd;

/** Gives the key by which a client fetches a chunk. */
@FunctionalInterface
public interface ChunkKeys {
  /** Both arguments are positions: in the list of layers, and in that layer's index. */
  byte[] of(int layer, int chunk);
}
