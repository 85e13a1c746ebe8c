package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.protobuf.ByteString;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Summary;
import io.sediment.schemas.rerun.Footer;
import io.sediment.schemas.rerun.StoreId;
import io.sediment.schemas.rerun.StoreManifest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;

/** Reads a file from its footer, its property chunks and a glance at the types of the others. */
final class FooterReader {
  private static final int TAIL_BYTES = 12 << 10;

  /** Field by field, because each file lists the same fields in another order. */
  private static final LoadingCache<Field, Column> COLUMNS =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(10_000).build(FooterReader::column);

  private record Store(StoreId id, RecordingSchema schema, ChunkIndex chunks) {}

  private FooterReader() {}

  /** Returns nothing unless the file has a footer that describes all of it. */
  static List<Recording> read(Input input) {
    int tailBytes = (int) Math.min(input.size(), TAIL_BYTES);
    if (tailBytes < Framing.STREAM_HEADER_BYTES + Framing.TRAILER_BYTES) {
      return List.of();
    }
    ByteBuffer trailer =
        input
            .read(input.size() - tailBytes, tailBytes)
            .slice(tailBytes - Framing.TRAILER_BYTES, Framing.TRAILER_BYTES)
            .order(LITTLE_ENDIAN);
    if (!Framing.isTrailer(trailer)) {
      return List.of();
    }
    long end = input.size() - Framing.TRAILER_BYTES;
    long offset = trailer.getLong(0);
    long length = trailer.getLong(8);
    if (offset < 0 || length < 0 || length > end || offset > end - length) {
      throw RrdException.damaged("its footer lies outside the file");
    }
    if (offset < end - length) {
      // The offset counts from a later stream's start, so other streams come first.
      return List.of();
    }
    List<Store> stores =
        input.withBody(offset, length, body -> stores(body, trailer.getInt(16), offset));
    TypeCheck types = new TypeCheck(input);
    List<Recording> recordings = new ArrayList<>();
    for (Store store : stores) {
      Summary summary = summarize(input, store);
      types.check(store.schema, store.chunks);
      recordings.add(new Recording(store.id, store.schema, summary, store.chunks, false));
    }
    return recordings;
  }

  private static List<Store> stores(ByteBuffer body, int checksum, long footerOffset) {
    if (Framing.checksum(body) != checksum) {
      throw RrdException.damaged("its footer does not match its checksum");
    }
    List<Store> stores = new ArrayList<>();
    Set<StoreId> ids = new HashSet<>();
    for (StoreManifest manifest :
        Framing.parse(Footer.parser(), body, "its footer").getManifestsList()) {
      StoreId id = new StoreIds().complete(manifest.getStore());
      if (!ids.add(id)) {
        throw RrdException.damaged("its footer lists store '" + id.getRecording() + "' twice");
      }
      RecordingSchema schema = schema(manifest.getSchema().getIpc());
      ChunkIndex chunks =
          Payload.of(manifest.getChunks())
              .read(
                  table ->
                      ChunkTable.read(table, schema, footerOffset - Framing.MESSAGE_HEADER_BYTES));
      if (chunks.getOffsetsCount() > 0) {
        stores.add(new Store(id, schema, chunks));
      }
    }
    return stores;
  }

  private static RecordingSchema schema(ByteString ipc) {
    List<Column> columns = new ArrayList<>();
    for (Field field :
        SchemaMessage.startOf(ipc.asReadOnlyByteBuffer().slice().order(LITTLE_ENDIAN))
            .decode()
            .getFields()) {
      columns.add(COLUMNS.get(field));
    }
    return RecordingSchema.of(columns);
  }

  private static Column column(Field stored) {
    return Column.of(Migrations.FOOTER.apply(stored), EntityPath.parse(Sorbet.entityPath(stored)))
        .flagged(Sorbet.flag(stored, Sorbet.IS_STATIC), Sorbet.flag(stored, Sorbet.IS_EMPTY));
  }

  private static Summary summarize(Input input, Store store) {
    Summarizer summarizer = new Summarizer();
    ChunkIndex chunks = store.chunks;
    for (int i = 0; i < chunks.getOffsetsCount(); i++) {
      if (holdsProperties(chunks, i)) {
        input.withBody(
            chunks.getOffsets(i),
            chunks.getSizes(i),
            body ->
                ChunkEnvelope.parse(body)
                    .payload()
                    .read(
                        stream -> {
                          Chunk chunk = Chunk.decode(stream);
                          TypeCheck.compare(store.schema, chunk.schema());
                          summarizer.addProperties(chunk);
                          return summarizer;
                        }));
      }
    }
    return summarizer.summarize(store.schema, chunks);
  }

  static boolean holdsProperties(ChunkIndex chunks, int chunk) {
    return chunks.getIsStatic(chunk)
        && EntityPath.parse(chunks.getEntityPaths(chunks.getEntities(chunk))).isProperty();
  }
}
