package io.sediment.query.chunk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.sediment.datasets.RegisteredFile;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.dataset.IndexedLayer;
import io.sediment.query.dataset.StoredLayer;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.rerun.DirectChunkKey;
import io.sediment.storage.ObjectUrl;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkKeyTest {
  private static final ChunkKey KEY = new ChunkKey(Long.MAX_VALUE, 3, -5);

  @Test
  void survivesItsBytesWhereverTheyLieInABuffer() {
    var plain = new ChunkKey(1, 0, 0);
    ByteBuffer padded = ByteBuffer.wrap(Bytes.concat(new byte[] {9}, KEY.toBytes())).position(1);

    assertThat(ChunkKey.parse(ByteBuffer.wrap(plain.toBytes()))).isEqualTo(plain);
    assertThat(ChunkKey.parse(padded)).isEqualTo(KEY);
  }

  @Test
  void isFoundInsideADirectKey() {
    var direct =
        DirectChunkKey.newBuilder()
            .setFormat(1)
            .setOwnKey(ByteString.copyFrom(KEY.toBytes()))
            .build();

    assertThat(ChunkKey.parse(ByteBuffer.wrap(direct.toByteArray()))).isEqualTo(KEY);
  }

  @Test
  void otherBytesAreInvalid() {
    var others =
        new ArrayList<>(
            List.of(
                new byte[0],
                Arrays.copyOf(KEY.toBytes(), 20),
                Arrays.copyOf(KEY.toBytes(), 22),
                DirectChunkKey.newBuilder().setFormat(1).build().toByteArray()));
    var random = new Random(1);
    for (int i = 0; i < 500; i++) {
      byte[] garbage = new byte[1 + random.nextInt(40)];
      random.nextBytes(garbage);
      garbage[0] = (byte) (1 + random.nextInt(255));
      others.add(garbage);
    }

    for (byte[] bytes : others) {
      assertThatThrownBy(() -> ChunkKey.parse(ByteBuffer.wrap(bytes)))
          .isInstanceOfSatisfying(
              CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void findsOnlyTheChunkThatItWasMadeForUnderTheIdThatWasAnnounced(boolean renamed) {
    ByteString ids =
        ByteString.copyFrom(Bytes.concat(new Tuid(1, 10).toBytes(), new Tuid(1, 11).toBytes()));
    var stored =
        new StoredLayer(
            7, 1, 0, new Layer("s", "base", null, "s", null, 2L, 2L, false, List.of(), null));
    var layer =
        new IndexedLayer(
            stored,
            ChunkIndex.newBuilder().setIds(ids).addSizes(1).addSizes(1).build(),
            new RegisteredFile(ObjectUrl.parse("file:///a.rrd"), 0, null));
    var chunk = new ChunkRef(layer, 1, renamed);
    ChunkKey key = chunk.key();

    assertThat(chunk.id().equals(new Tuid(1, 11))).isNotEqualTo(renamed);
    assertThat(key.layer()).isEqualTo(7);
    assertThat(key.resolveIn(layer).map(ChunkRef::id)).contains(chunk.id());
    for (int other : List.of(-1, 0, 2)) {
      assertThat(new ChunkKey(7, other, key.announced()).resolveIn(layer)).isEmpty();
    }
  }
}
