package io.sediment.dataframes;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.sediment.rrd.Chunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one segment between two values of the index, both included.
 *
 * @param given the segment's rows, in this window and others, or null if the data decides them
 * @param planned the chunks that matter for these rows
 * @param unread further ones, which seem to be {@linkplain RedundantChunks redundant}
 */
@SuppressWarnings("ArrayRecordComponent") // Windows are never compared.
record Window(
    Reading reading,
    String segment,
    long from,
    long to,
    long @Nullable [] given,
    List<PlannedChunk> planned,
    List<PlannedChunk> unread)
    implements Piece {
  /** The rest is cut by a guess at the size of its rows, which must not give too many pieces. */
  private static final int MAX_PARTS = 16;

  @Override
  public List<ChunkAddress> chunks() {
    return Lists.transform(planned, PlannedChunk::address);
  }

  @Override
  public List<Piece> write(List<Chunk> chunks, BatchWriter out) {
    var join = new Join(this, chunks);
    long[] rows = given == null ? join.times() : Ascending.between(given, from, to);
    if (!Iterables.all(unread, chunk -> RedundantChunks.addsNoRows(chunk, this, rows))) {
      List<PlannedChunk> all = Stream.concat(planned.stream(), unread.stream()).toList();
      return Lists.newArrayList(
          Windows.of(new Window(reading, segment, from, to, given, all, List.of())));
    }
    int written = 0;
    while (written < rows.length && !out.isFull()) {
      int end = Math.min(rows.length, written + join.rowsAtOnce());
      long[] some = end - written == rows.length ? rows : Arrays.copyOfRange(rows, written, end);
      written += out.write(join.cellsAt(some), 0, some.length);
    }
    int step = Math.max(written, (rows.length - written) / MAX_PARTS + 1);
    var rest = new ArrayList<Piece>();
    for (int row = written; row < rows.length; row += step) {
      rest.add(between(rows[row], rows[Math.min(rows.length, row + step) - 1], planned));
    }
    return rest;
  }

  /** A part of this window, whose chunks are among the candidates. */
  Window between(long first, long last, List<PlannedChunk> candidates) {
    UnaryOperator<List<PlannedChunk>> within =
        chunks -> chunks.stream().filter(chunk -> chunk.matters(first, last)).toList();
    return new Window(
        reading, segment, first, last, given, within.apply(candidates), within.apply(unread));
  }
}
