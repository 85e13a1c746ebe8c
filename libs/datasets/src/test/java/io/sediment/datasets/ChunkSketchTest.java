package io.sediment.datasets;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.pack.ChunkIndex;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ChunkSketchTest {
  /** Sketches are in the log: with other values, new layers would not match the old ones. */
  @Test
  void neverChanges() {
    assertThat(sketch(LongStream.range(0, 10)))
        .containsExactly(
            -8840811367217251666L,
            -6635563936984877000L,
            -5926208193403011876L,
            -4025655751866998154L,
            453595348762654420L,
            1968037847055253938L);
  }

  @Test
  void ignoresTheOrderOfTheChunks() {
    assertThat(sketch(LongStream.range(0, 100).map(i -> 99 - i)))
        .isEqualTo(sketch(LongStream.range(0, 100)));
  }

  @Test
  void hasNoMoreNumbersThanChunks() {
    assertThat(sketch(LongStream.empty())).isEmpty();
    assertThat(sketch(LongStream.of(1, 2))).hasSize(2);
  }

  @Test
  void layersShareANumberWhenTheyShareMostChunksAndNotWhenTheyShareNone() {
    List<Long> whole = sketch(LongStream.range(0, 1000));

    assertThat(sketch(LongStream.range(0, 900))).containsAnyElementsOf(whole);
    assertThat(sketch(LongStream.range(1000, 2000))).doesNotContainAnyElementsOf(whole);
  }

  @Test
  void hasEveryStaticChunkHoweverManyOthersThereAre() {
    assertThat(sketch(LongStream.range(-20, 1000)))
        .containsAll(sketch(LongStream.range(-20, 0)))
        .filteredOn(ChunkSketch::isStatic)
        .hasSize(20);
  }

  /** A negative counter stands for a static chunk. */
  private static List<Long> sketch(LongStream counters) {
    ChunkIndex.Builder index = ChunkIndex.newBuilder();
    counters.forEach(
        counter -> {
          ByteString id =
              ByteString.copyFrom(new Tuid(1_700_000_000_000_000_000L, counter).toBytes());
          index.setIds(index.getIds().concat(id)).addIsStatic(counter < 0);
        });
    return ChunkSketch.of(index.build());
  }
}
