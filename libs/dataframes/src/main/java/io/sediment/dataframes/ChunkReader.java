package io.sediment.dataframes;

import com.google.common.primitives.Ints;
import io.sediment.datasets.FileRange;
import io.sediment.rows.DataException;
import io.sediment.rrd.Chunk;
import io.sediment.rrd.HeapBudget;
import io.sediment.rrd.RrdException;
import io.sediment.schemas.log.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Decodes chunks, within one budget for all queries. */
final class ChunkReader {
  static final int LIMIT_BYTES = Ints.saturatedCast(Runtime.getRuntime().maxMemory() / 3);

  /** Held only while a thread computes, so a client that reads slowly holds up no other. */
  private static final HeapBudget BUDGET = new HeapBudget(LIMIT_BYTES);

  private ChunkReader() {}

  /** Lends the chunks, in the order of their addresses, to a function that must not keep them. */
  static <T> T read(
      DatasetSource source, List<ChunkAddress> addresses, Function<List<Chunk>, T> user) {
    long bytes = addresses.stream().mapToLong(ChunkAddress::heapBytes).sum();
    if (bytes > LIMIT_BYTES) {
      throw DataException.of(
          ErrorCode.TOO_LARGE,
          "The chunks that cover one value of the index in %s take %,d bytes to work on, and this"
              + " server allows %,d. Select fewer entities or another index, write smaller chunks,"
              + " or give the server more memory.",
          addresses.get(addresses.size() - 1).layer().file().url(),
          bytes,
          LIMIT_BYTES);
    }
    return BUDGET.spend(
        bytes,
        () -> {
          var memory = new Scratch();
          T result = user.apply(decode(source, addresses, memory));
          // Not after a failure, when another thread may still be reading into it.
          memory.recycle();
          return result;
        });
  }

  private static List<Chunk> decode(
      DatasetSource source, List<ChunkAddress> addresses, Scratch memory) {
    List<FileRange> ranges = addresses.stream().map(address -> address.rangeIn(memory)).toList();
    source.read(ranges);
    var chunks = new ArrayList<Chunk>(ranges.size());
    for (int i = 0; i < ranges.size(); i++) {
      ChunkAddress address = addresses.get(i);
      try {
        chunks.add(
            Chunk.read(ranges.get(i).target().clear(), address.decodedBytes(), memory::take));
      } catch (RrdException e) {
        throw address.blame(e);
      }
    }
    return chunks;
  }
}
