package io.sediment.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.sediment.schemas.log.PackEntry;
import io.sediment.schemas.log.Span;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Summary;
import io.sediment.schemas.pack.TimeRange;
import io.sediment.storage.ObjectStore;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StorageException;
import io.sediment.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackTest {
  private static final List<Summary> SUMMARIES =
      List.of(summary("frame"), Summary.getDefaultInstance(), summary("clock"));
  private static final List<ChunkIndex> INDEXES = List.of(index("/a"), index("/b/c"), index("/d"));

  private final ObjectStore store = new Stores(Optional.empty());
  private final Pack pack =
      Pack.of(
          IntStream.range(0, 3)
              .mapToObj(i -> new Pack.Item(SUMMARIES.get(i), INDEXES.get(i)))
              .toList());
  private final List<Span> summaries = pack.entries().stream().map(PackEntry::getSummary).toList();
  private final List<Span> indexes = pack.entries().stream().map(PackEntry::getChunks).toList();
  @TempDir private Path folder;

  @Test
  void givesBackWhatWasPacked() {
    write(pack.bytes());

    assertThat(read(summaries)).isEqualTo(SUMMARIES.stream().map(Summary::toByteString).toList());
    assertThat(read(indexes)).isEqualTo(INDEXES.stream().map(ChunkIndex::toByteString).toList());
    assertThat(pack.entries())
        .extracting(PackEntry::getPack, PackEntry::getPackBytes)
        .containsOnly(tuple(pack.key(), (long) pack.bytes().size()));
  }

  @Test
  void theSummariesLieBeforeAllTheIndexes() {
    write(pack.bytes().substring(0, (int) indexes.get(0).getOffset()));

    assertThat(read(summaries)).hasSize(3);
    assertThatThrownBy(() -> read(indexes))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining(pack.key());
  }

  @Test
  void aFlippedBitAnywhereIsReportedWithItsFile() throws IOException {
    write(pack.bytes());
    List<Span> all = Stream.concat(summaries.stream(), indexes.stream()).toList();
    for (int position = 0; position < pack.bytes().size(); position++) {
      byte[] damaged = pack.bytes().toByteArray();
      damaged[position] ^= 1;
      Files.write(folder.resolve(pack.key()), damaged);

      assertThatThrownBy(() -> read(all))
          .isInstanceOf(StorageException.class)
          .hasMessageContainingAll(pack.key(), "damaged");
    }
  }

  @Test
  void nearSpansShareARunUpToAGapOrASize() {
    Span first = new Span(0L, 10, 0);
    Span near = new Span(10L + (256 << 10), 10, 0);
    Span far = new Span(1L << 20, 5 << 20, 0);
    Span large = new Span(6L << 20, 9 << 20, 0);

    assertThat(Spans.runs(List.of(large, near, far, first), span -> span))
        .containsExactly(List.of(first, near), List.of(far), List.of(large));
    assertThat(Spans.runs(List.<Span>of(), span -> span)).isEmpty();
  }

  /** An empty summary has the offset of the one after it. */
  @Test
  void spansAreReadInWhateverOrderTheyAreWanted() {
    write(pack.bytes());

    assertThat(read(Lists.reverse(summaries)))
        .hasSameElementsAs(SUMMARIES.stream().map(Summary::toByteString).toList());
  }

  private void write(ByteString bytes) {
    store.create(ObjectUrl.of(folder).resolve(pack.key()), bytes.newInput(), bytes.size());
  }

  private List<ByteString> read(List<Span> spans) {
    ObjectUrl url = ObjectUrl.of(folder).resolve(pack.key());
    return Spans.runs(spans, span -> span).stream()
        .flatMap(run -> Spans.read(store, url, pack.bytes().size(), run).stream())
        .map(ByteString::copyFrom)
        .toList();
  }

  private static Summary summary(String timeline) {
    return Summary.newBuilder()
        .addRanges(TimeRange.newBuilder().setTimeline(timeline).setEnd(9))
        .build();
  }

  private static ChunkIndex index(String entity) {
    return ChunkIndex.newBuilder().addEntityPaths(entity).addSizes(7).build();
  }
}
