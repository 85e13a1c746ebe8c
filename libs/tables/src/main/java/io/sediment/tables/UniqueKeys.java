package io.sediment.tables;

import com.google.common.io.FileBackedOutputStream;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.ErrorCode;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Passes rows on, and fails on a null or repeated key. Keys beyond those that it holds in memory go
 * to temporary files, each small enough to check on its own when the rows end.
 */
final class UniqueKeys implements Rows {
  private static final int KEYS_IN_MEMORY = 1 << 20;
  private static final int SPILLS = 128;

  private final List<String> key;
  private final Rows rows;
  private final int keysInMemory;
  private final KeyTable first = new KeyTable(0);
  private final List<Spill> spills = new ArrayList<>();
  private long seen;

  UniqueKeys(List<String> key, Rows rows, int keysInMemory) {
    this.key = key;
    this.rows = rows;
    this.keysInMemory = keysInMemory;
  }

  static Rows check(List<String> key, Rows rows) {
    return key.isEmpty() ? rows : new UniqueKeys(key, rows, KEYS_IN_MEMORY);
  }

  @Override
  public Schema schema() {
    return rows.schema();
  }

  @Override
  public @Nullable VectorSchemaRoot next() {
    VectorSchemaRoot batch = rows.next();
    try {
      if (batch != null) {
        note(new Keys(batch, key));
      } else {
        for (Spill spill : spills) {
          spill.check();
        }
        dropSpills();
      }
    } catch (IOException e) {
      throw DataException.of(
          ErrorCode.UNAVAILABLE, "The server could not check the keys: %s.", e.getMessage());
    }
    return batch;
  }

  @Override
  public void close() {
    try (rows) {
      dropSpills();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void note(Keys keys) throws IOException {
    keys.refuseNulls(seen);
    for (int row = 0; row < keys.size(); row++, seen++) {
      int earlier = first.first(keys, row);
      if (earlier != 0) {
        throw repeated(first.value(earlier), seen).quoting("It is %s.", keys.describe(row));
      }
      if (seen < keysInMemory) {
        first.put(keys, row, (int) seen);
        continue;
      }
      while (spills.size() < SPILLS) {
        spills.add(new Spill());
      }
      // By other bits than a KeyTable's buckets go by, or each spill would fill few of them.
      long mixed = (keys.high(row) + keys.low(row)) * 0xC2B2AE3D27D4EB4FL;
      spills.get((int) (mixed >>> 40) % SPILLS).add(keys.high(row), keys.low(row), seen);
    }
  }

  private void dropSpills() throws IOException {
    for (Spill spill : spills) {
      spill.file.reset();
    }
    spills.clear();
  }

  private static DataException repeated(long earlier, long later) {
    return DataException.invalid(
        "A key is repeated, in rows %,d and %,d, counted from 1.", earlier + 1, later + 1);
  }

  private static final class Spill {
    final FileBackedOutputStream file = new FileBackedOutputStream(0);
    final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(file));
    int count;

    void add(long high, long low, long row) throws IOException {
      out.writeLong(high);
      out.writeLong(low);
      out.writeLong(row);
      count++;
    }

    void check() throws IOException {
      out.flush();
      LongBuffer entries = ByteBuffer.wrap(file.asByteSource().read()).asLongBuffer();
      var bits = new long[2 * count];
      for (int i = 0; i < count; i++) {
        entries.get(3 * i, bits, 2 * i, 2);
      }
      var keys = new Keys(bits);
      var table = new KeyTable(count);
      for (int i = 0; i < count; i++) {
        int earlier = table.first(keys, i);
        if (earlier != 0) {
          throw repeated(entries.get(3 * table.value(earlier) + 2), entries.get(3 * i + 2));
        }
        table.put(keys, i, i);
      }
    }
  }
}
