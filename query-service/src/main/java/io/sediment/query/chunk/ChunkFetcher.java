package io.sediment.query.chunk;

import com.google.common.primitives.Ints;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sediment.datasets.FileRange;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.storage.Storage;
import io.sediment.query.arrow.Batches;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.query.dataset.LayerContents;
import io.sediment.query.dataset.Slices;
import io.sediment.query.grpc.Call;
import io.sediment.rrd.ArrayView;
import io.sediment.rrd.ChunkIds;
import io.sediment.rrd.Ipc;
import io.sediment.rrd.IpcBatch;
import io.sediment.rrd.RrdException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.ChunkMessage;
import io.sediment.schemas.rerun.StoreId;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Answers a fetch with the chunks' bytes as they are in their files. */
@Singleton
public final class ChunkFetcher {
  /** The client decodes a message only once it has all of it. */
  private static final int MESSAGE_BYTES = 256 << 10;

  /** Renamed chunks are decoded, so so many bytes of them are in memory at once, at most. */
  private static final int RENAMING_BYTES =
      Ints.saturatedCast(Runtime.getRuntime().maxMemory() / 2);

  private final LayerContents contents;
  private final Storage storage;
  private final Semaphore renaming = new Semaphore(RENAMING_BYTES, true);

  ChunkFetcher(LayerContents contents, Storage storage) {
    this.contents = contents;
    this.storage = storage;
  }

  public void fetch(List<ArrowBatch> request, Call call) {
    Map<Boolean, List<ChunkRef>> byRenamed =
        resolve(request).stream().collect(Collectors.partitioningBy(ChunkRef::renamed));
    List<ChunkRef> plain = byRenamed.getOrDefault(false, List.of());
    if (!plain.isEmpty()) {
      boolean remote = plain.stream().anyMatch(chunk -> chunk.layer().url().isRemote());
      var out =
          new SplicedReply(
              storage.store(),
              (slab, onSent) -> call.write(Unpooled.wrappedBuffer(slab), onSent),
              remote);
      Slices.of(plain, Integer.MAX_VALUE, MESSAGE_BYTES, ChunkRef::sizeBytes)
          .forEach(chunks -> splice(chunks, out));
      out.flush();
    }
    for (List<ChunkRef> chunks :
        Slices.of(
            byRenamed.getOrDefault(true, List.of()),
            Integer.MAX_VALUE,
            8L * MESSAGE_BYTES,
            ChunkRef::sizeBytes)) {
      if (!chunks.isEmpty()) {
        sendRenamed(chunks, call);
      }
    }
  }

  private List<ChunkRef> resolve(List<ArrowBatch> request) {
    var keys = new LinkedHashSet<ChunkKey>();
    request.forEach(batch -> keys.addAll(Batches.checked(() -> keysOf(Ipc.read(batch)))));
    Map<Long, IndexedLayer> layers =
        contents.find(keys.stream().map(ChunkKey::layer).distinct().toList());
    var chunks = new ArrayList<ChunkRef>(keys.size());
    for (ChunkKey key : keys) {
      chunks.add(
          Optional.ofNullable(layers.get(key.layer()))
              .flatMap(key::resolveIn)
              .orElseThrow(
                  () ->
                      CatalogException.of(
                          ErrorCode.NOT_FOUND,
                          "A chunk was not found in this catalog. Run the query again.")));
    }
    return chunks;
  }

  private static List<ChunkKey> keysOf(IpcBatch batch) {
    ArrayView column = batch.column("chunk_key");
    if (column == null) {
      throw CatalogException.invalid("The request has no column 'chunk_key'.");
    }
    return IntStream.range(0, batch.rows())
        .mapToObj(row -> ChunkKey.parse(column.bytes(row)))
        .toList();
  }

  /** Writes one reply message, whose field 1 repeats for each chunk. */
  private static void splice(List<ChunkRef> chunks, SplicedReply out) {
    List<byte[]> labels = chunks.stream().map(ChunkFetcher::label).toList();
    var headers = new ArrayList<byte[]>(chunks.size());
    long messageBytes = 0;
    for (int i = 0; i < chunks.size(); i++) {
      long bodyBytes = chunks.get(i).sizeBytes() + labels.get(i).length;
      headers.add(fieldHeader(bodyBytes));
      messageBytes += headers.get(i).length + bodyBytes;
    }
    out.put(Call.frame(messageBytes));
    for (int i = 0; i < chunks.size(); i++) {
      out.put(headers.get(i));
      out.copy(chunks.get(i));
      out.put(labels.get(i));
    }
  }

  private void sendRenamed(List<ChunkRef> chunks, Call call) {
    long needed = 0;
    for (ChunkRef chunk : chunks) {
      needed += chunk.sizeBytes() + 2 * chunk.layer().chunks().getUncompressedSizes(chunk.chunk());
    }
    // More than all the permits means that it runs alone, and fails alone if the heap is too small.
    int permits = (int) Math.min(needed, RENAMING_BYTES);
    boolean remote = chunks.get(0).layer().url().isRemote();
    renaming.acquireUninterruptibly(permits);
    try {
      call.write(
          message(
              chunks, Threads.map(chunks, remote ? Threads.REMOTE_PARALLELISM : 1, this::rename)),
          () -> {});
      call.awaitSent();
    } finally {
      renaming.release(permits);
    }
  }

  private static ByteBuf message(List<ChunkRef> chunks, List<byte[]> bodies) {
    var pieces = new ArrayList<byte[]>();
    for (int i = 0; i < chunks.size(); i++) {
      byte[] label = label(chunks.get(i));
      pieces.addAll(
          List.of(fieldHeader((long) bodies.get(i).length + label.length), bodies.get(i), label));
    }
    pieces.add(0, Call.frame(pieces.stream().mapToLong(piece -> piece.length).sum()));
    return Unpooled.wrappedBuffer(pieces.size(), pieces.toArray(byte[][]::new));
  }

  private byte[] rename(ChunkRef chunk) {
    var body = ByteBuffer.allocate(Math.toIntExact(chunk.sizeBytes()));
    FileRanges.read(
        storage.store(), List.of(new FileRange(chunk.layer().file(), chunk.offset(), body)));
    try {
      return ChunkIds.replace(body.clear(), chunk.id());
    } catch (RrdException e) {
      throw CatalogException.of(
          ErrorCode.SOURCE_CHANGED, "%s %s", chunk.layer().url(), e.getMessage());
    }
  }

  /**
   * Clients before Rerun 0.44 take a chunk's segment from its recording id. Protobuf lets a later
   * value replace an earlier one, so a few bytes after the stored message put that right.
   */
  private static byte[] label(ChunkRef chunk) {
    if (!chunk.isRelabelled()) {
      return new byte[0];
    }
    StoreId.Builder store = StoreId.newBuilder().setRecording(chunk.layer().layer().getSegment());
    return ChunkMessage.newBuilder().setStore(store).build().toByteArray();
  }

  private static byte[] fieldHeader(long bodyBytes) {
    var header = new byte[1 + CodedOutputStream.computeUInt64SizeNoTag(bodyBytes)];
    try {
      CodedOutputStream out = CodedOutputStream.newInstance(header);
      out.writeTag(1, WireFormat.WIRETYPE_LENGTH_DELIMITED);
      out.writeUInt64NoTag(bodyBytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return header;
  }
}
