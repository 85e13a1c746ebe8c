package io.sediment.query.chunk;

import com.google.protobuf.UnsafeByteOperations;
import io.sediment.query.arrow.Column;
import io.sediment.query.arrow.Table;
import io.sediment.rrd.RrdFile;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.rerun.DirectChunkKey;
import io.sediment.schemas.rerun.FileSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** A row of the answer to a {@link ChunkQuery}. */
record FoundChunk(ChunkRef ref, @Nullable Long start, @Nullable String directUrl) {
  private static final Map<String, String> CONTROL = Map.of(Sorbet.KIND, "control");

  /** The name of the column with each chunk's first time depends on the client's age. */
  static Table<FoundChunk> table(Optional<String> startColumn, boolean withUrls) {
    var columns =
        new ArrayList<Column<FoundChunk>>(
            List.of(
                Column.<FoundChunk>bytes(
                        "chunk_id",
                        new ArrowType.FixedSizeBinary(16),
                        row -> row.ref.id().toBytes())
                    .with(CONTROL),
                Column.<FoundChunk>text(
                        "chunk_segment_id", row -> row.ref.layer().layer().getSegment())
                    .with(CONTROL),
                Column.text("rerun_segment_layer", row -> row.ref.layer().layer().getName()),
                Column.bytes("chunk_key", ArrowType.Binary.INSTANCE, FoundChunk::key),
                Column.text("chunk_entity_path", FoundChunk::entityPath).with(CONTROL),
                Column.<FoundChunk>flag(
                        "chunk_is_static", row -> row.index().getIsStatic(row.ref.chunk()))
                    .with(CONTROL),
                Column.number("chunk_byte_len", Column.UINT64, row -> row.ref.sizeBytes()),
                Column.<FoundChunk>number(
                        "chunk_byte_size_uncompressed",
                        Column.UINT64,
                        row -> row.index().getUncompressedSizes(row.ref.chunk()))
                    .nullable()));
    if (withUrls) {
      columns.add(Column.text("rerun_layer_direct_url", FoundChunk::directUrl).dictionary(0));
      columns.add(
          Column.<FoundChunk>number("rerun_layer_direct_url_expires_at", Column.INT64, row -> null)
              .dictionary(1));
    }
    startColumn.ifPresent(
        name ->
            columns.add(
                Column.number(name, Column.INT64, FoundChunk::start)
                    .nullable()
                    .with(Map.of(Sorbet.KIND, "index"))));
    return new Table<>(columns);
  }

  private ChunkIndex index() {
    return ref.layer().chunks();
  }

  private String entityPath() {
    return index().getEntityPaths(index().getEntities(ref.chunk()));
  }

  private byte[] key() {
    byte[] own = ref.key().toBytes();
    if (directUrl == null) {
      return own;
    }

    DirectChunkKey.Builder key =
        DirectChunkKey.newBuilder()
            .setId(ref.id().toWire())
            .setFormat(1)
            .setSpan(
                FileSpan.newBuilder()
                    .setUrl(ref.layer().url().toString())
                    .setOffset(ref.offset() - RrdFile.MESSAGE_HEADER_BYTES)
                    .setLength(ref.sizeBytes() + RrdFile.MESSAGE_HEADER_BYTES))
            .setOwnKey(UnsafeByteOperations.unsafeWrap(own));
    String etag = ref.layer().layer().getFile().getStamp();
    return (etag == null ? key : key.setEtag('"' + etag + '"')).build().toByteArray();
  }
}
