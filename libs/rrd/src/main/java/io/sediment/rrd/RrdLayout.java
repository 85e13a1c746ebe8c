package io.sediment.rrd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.rerun.ChunkMessage;
import io.sediment.schemas.rerun.Footer;
import io.sediment.schemas.rerun.StoreAnnouncement;
import io.sediment.schemas.rerun.StoreId;
import io.sediment.schemas.rerun.StoreInfo;
import io.sediment.schemas.rerun.StoreKind;
import io.sediment.schemas.rerun.Text;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A file of one recording, with a footer, that is made of other files' chunks as they are stored.
 * It is the {@link #head}, then each chunk's {@link #header}, its stored body and its {@link
 * #label}, then the {@link #tail}.
 */
public final class RrdLayout {
  /** As Rerun 0.47.0 writes it, with LZ4 allowed. Each chunk states its own version. */
  private static final byte[] STREAM_HEADER = {'R', 'R', 'F', '2', 0, 47, 0, 0, 1, 2, 0, 0};

  private final StoreId store;
  private final byte[] head;
  private final List<ChunkIndex> layers = new ArrayList<>();
  private final Set<Tuid> ids = new HashSet<>();
  private long end;

  public RrdLayout(String application, String recording) {
    store =
        StoreId.newBuilder()
            .setKind(StoreKind.STORE_KIND_RECORDING)
            .setRecording(recording)
            .setApplication(Text.newBuilder().setValue(application))
            .build();
    byte[] announcement =
        StoreAnnouncement.newBuilder()
            .setRowId(Tuid.random().toWire())
            .setInfo(StoreInfo.newBuilder().setStore(store).setSource(ByteString.EMPTY))
            .build()
            .toByteArray();
    head =
        Bytes.concat(STREAM_HEADER, frame(Framing.ANNOUNCEMENT, announcement.length), announcement);
    end = head.length;
  }

  /** Places the wanted chunks whose ids are new, and returns their positions in the index. */
  public int[] add(ChunkIndex index, IntPredicate wanted) {
    ChunkIndex.Builder moved = index.toBuilder();
    IntStream.Builder placed = IntStream.builder();
    for (int chunk = 0; chunk < index.getSizesCount(); chunk++) {
      if (wanted.test(chunk) && ids.add(Tuid.of(index.getIds(), chunk))) {
        moved.setOffsets(chunk, end + Framing.MESSAGE_HEADER_BYTES);
        moved.setSizes(chunk, bodyBytes(index, chunk));
        end = moved.getOffsets(chunk) + moved.getSizes(chunk);
        placed.add(chunk);
      } else {
        moved.setSizes(chunk, 0);
      }
    }
    layers.add(moved.build());
    return placed.build().toArray();
  }

  public byte[] head() {
    return head.clone();
  }

  public byte[] header(ChunkIndex index, int chunk) {
    return frame(Framing.CHUNK, bodyBytes(index, chunk));
  }

  /**
   * Protobuf lets a later value replace an earlier one, so this moves a chunk to our recording. It
   * also adds what early writers left out, and what a footer is checked against.
   */
  public byte[] label(ChunkIndex index, int chunk) {
    return ChunkMessage.newBuilder()
        .setStore(store)
        .setId(Tuid.of(index.getIds(), chunk).toWire())
        .setIsStatic(index.getIsStatic(chunk))
        .build()
        .toByteArray();
  }

  /** Where the tail starts. */
  public long end() {
    return end;
  }

  /** The schema has the columns of all the chunks. */
  public byte[] tail(Schema schema) {
    byte[] footer =
        Footer.newBuilder()
            .addManifests(Manifests.forFile(store, schema, layers))
            .build()
            .toByteArray();
    return Bytes.concat(
        frame(Framing.END, footer.length),
        footer,
        Framing.trailer(end + Framing.MESSAGE_HEADER_BYTES, ByteBuffer.wrap(footer)));
  }

  private long bodyBytes(ChunkIndex index, int chunk) {
    return index.getSizes(chunk) + label(index, chunk).length;
  }

  private static byte[] frame(long kind, long bodyBytes) {
    return ByteBuffer.allocate(Framing.MESSAGE_HEADER_BYTES)
        .order(LITTLE_ENDIAN)
        .putLong(kind)
        .putLong(bodyBytes)
        .array();
  }
}
