package io.sediment.tables;

import java.util.Arrays;

/** A compact multimap from keys to small numbers, such as offsets in a fragment. */
final class KeyTable {
  static final int BYTES_PER_KEY = 32;

  private long[] bits;
  private int[] values;

  /** Entries count from 1 in these two, so that 0 ends a chain. */
  private int[] chains;

  private int[] heads;
  private int size;

  KeyTable(int expected) {
    int capacity = Math.max(expected, 4);
    bits = new long[2 * capacity];
    values = new int[capacity];
    chains = new int[capacity];
    heads = new int[Integer.highestOneBit(capacity) << 1];
  }

  int size() {
    return size;
  }

  void put(Keys keys, int row, int value) {
    if (size == values.length) {
      grow();
    }
    bits[2 * size] = keys.high(row);
    bits[2 * size + 1] = keys.low(row);
    values[size] = value;
    link(size++);
  }

  /** The first entry with the row's key, or 0. */
  int first(Keys keys, int row) {
    return match(heads[bucket(keys.high(row), keys.low(row))], keys, row);
  }

  int next(int entry, Keys keys, int row) {
    return match(chains[entry - 1], keys, row);
  }

  int value(int entry) {
    return values[entry - 1];
  }

  private int match(int from, Keys keys, int row) {
    int entry = from;
    while (entry != 0
        && (bits[2 * entry - 1] != keys.low(row) || bits[2 * entry - 2] != keys.high(row))) {
      entry = chains[entry - 1];
    }
    return entry;
  }

  private void link(int index) {
    int bucket = bucket(bits[2 * index], bits[2 * index + 1]);
    chains[index] = heads[bucket];
    heads[bucket] = index + 1;
  }

  private int bucket(long high, long low) {
    long mixed = (high ^ low ^ (low >>> 32)) * 0x9E3779B97F4A7C15L;
    return (int) (mixed >>> (Long.numberOfLeadingZeros(heads.length) + 1));
  }

  private void grow() {
    bits = Arrays.copyOf(bits, 4 * size);
    values = Arrays.copyOf(values, 2 * size);
    chains = new int[2 * size];
    heads = new int[2 * heads.length];
    for (int index = 0; index < size; index++) {
      link(index);
    }
  }
}
