package io.sediment.datasets;

import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Component;
import io.sediment.schemas.pack.Coverage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunkFilterTest {
  private static final List<String> ENTITIES = List.of("/a", "/b");
  private static final List<String> TIMELINES = List.of("frame", "clock");
  private static final List<String> COMPONENTS = List.of("x", "y");

  private record Value(String timeline, String component, long time) {}

  /** A chunk with no values here is static. */
  private record Chunk(String entity, List<Value> values) {
    List<Long> times(String timeline, String component) {
      return values.stream()
          .filter(value -> value.timeline().equals(timeline) && value.component().equals(component))
          .map(Value::time)
          .sorted()
          .toList();
    }
  }

  private static final ChunkIndex STEPS =
      index(
          List.of(
              frames("/a", 0, 9),
              frames("/a", 10, 19),
              frames("/a", 30, 39),
              frames("/b", 0, 1),
              frames("/a")));

  @Test
  void staticChunksOfTheWantedEntitiesAreAlwaysTaken() {
    assertThat(select(new ChunkFilter.StaticOnly())).containsExactly(4);
    assertThat(select(new ChunkFilter.At("unknown", new Times.Range(0, 99), true)))
        .containsExactly(4);
    assertThat(select(new ChunkFilter.Everything())).containsExactly(0, 1, 2, 3, 4);
    assertThat(new ChunkFilter.Everything().select(STEPS, "/b"::equals).stream())
        .containsExactly(3);
  }

  @Test
  void aRangeIncludesBothEnds() {
    assertThat(select(new ChunkFilter.At("frame", new Times.Range(19, 30), false)))
        .containsExactly(1, 2, 4);
    assertThat(select(new ChunkFilter.At("frame", new Times.Range(20, 29), false)))
        .containsExactly(4);
  }

  @Test
  void theLatestValueTakesOneChunkOfEachEntityWhenNoneOverlap() {
    assertThat(select(latestAt(Long.MIN_VALUE))).containsExactly(4);
    assertThat(select(latestAt(29))).containsExactly(1, 3, 4);
    assertThat(select(latestAt(30))).containsExactly(2, 3, 4);
    assertThat(select(latestAt(Long.MAX_VALUE))).containsExactly(2, 3, 4);
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void keepsEveryChunkThatAQueryNeedsAndDropsMostOthers(boolean range, boolean fill) {
    int needless = 0;
    int needlessTaken = 0;
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(seed);
      List<Chunk> chunks = Stream.generate(() -> randomChunk(random)).limit(30).toList();
      long first = random.nextLong(70) - 35;
      List<Long> asked =
          (range
                  ? LongStream.rangeClosed(first, first + random.nextInt(8))
                  : random.longs(random.nextInt(4), -35, 35))
              .boxed()
              .toList();
      Times times =
          range ? new Times.Range(first, asked.get(asked.size() - 1)) : new Times.Samples(asked);
      Set<String> entities = random.nextBoolean() ? Set.of("/a") : Set.copyOf(ENTITIES);

      List<Integer> taken =
          new ChunkFilter.At("frame", times, fill)
              .select(index(chunks), entities::contains).stream().boxed().toList();

      Set<Integer> needed = needed(chunks, entities, asked, fill);
      assertThat(taken)
          .as("seed %d", seed)
          .containsAll(needed)
          .allMatch(chunk -> entities.contains(chunks.get(chunk).entity()));
      needless +=
          (int) chunks.stream().filter(chunk -> entities.contains(chunk.entity())).count()
              - needed.size();
      needlessTaken += taken.size() - needed.size();
    }
    assertThat(needlessTaken).isLessThan(needless / 5);
  }

  /** Looks at every value. Of several at the latest time any may win, so all are needed. */
  private static Set<Integer> needed(
      List<Chunk> chunks, Set<String> entities, List<Long> asked, boolean fill) {
    var needed = new HashSet<Integer>();
    for (String entity : entities) {
      for (String component : COMPONENTS) {
        var holders = new TreeMap<Long, List<Integer>>();
        for (int position = 0; position < chunks.size(); position++) {
          Chunk chunk = chunks.get(position);
          if (!chunk.entity().equals(entity)) {
            continue;
          }
          if (chunk.values().isEmpty()) {
            needed.add(position);
          }
          for (long time : chunk.times("frame", component)) {
            holders.computeIfAbsent(time, key -> new ArrayList<>()).add(position);
          }
        }
        for (Long time : asked) {
          Long source = fill ? holders.floorKey(time) : time;
          if (source != null) {
            needed.addAll(holders.getOrDefault(source, List.of()));
          }
        }
      }
    }
    return needed;
  }

  private static Chunk randomChunk(Random random) {
    long start = random.nextLong(60) - 30;
    return new Chunk(
        ENTITIES.get(random.nextInt(2)),
        Stream.generate(
                () ->
                    new Value(
                        TIMELINES.get(random.nextInt(4) / 3),
                        COMPONENTS.get(random.nextInt(2)),
                        start + random.nextInt(10)))
            .limit(random.nextInt(7))
            .toList());
  }

  private static Chunk frames(String entity, long... times) {
    return new Chunk(
        entity, LongStream.of(times).mapToObj(time -> new Value("frame", "x", time)).toList());
  }

  private static ChunkFilter latestAt(long time) {
    return new ChunkFilter.At("frame", new Times.Samples(List.of(time)), true);
  }

  private static List<Integer> select(ChunkFilter filter) {
    return filter.select(STEPS, entity -> true).stream().boxed().toList();
  }

  private static ChunkIndex index(List<Chunk> chunks) {
    ChunkIndex.Builder index = ChunkIndex.newBuilder().addAllEntityPaths(ENTITIES);
    chunks.forEach(
        chunk ->
            index
                .addEntities(ENTITIES.indexOf(chunk.entity()))
                .addIsStatic(chunk.values().isEmpty()));
    for (String timeline : TIMELINES) {
      for (String component : COMPONENTS) {
        Coverage.Builder coverage =
            index
                .addCoveragesBuilder()
                .setTimeline(timeline)
                .setComponent(Component.newBuilder().setName(component));
        for (int position = 0; position < chunks.size(); position++) {
          List<Long> times = chunks.get(position).times(timeline, component);
          if (!times.isEmpty()) {
            coverage
                .addChunks(position)
                .addStarts(times.get(0))
                .addEnds(times.get(times.size() - 1));
          }
        }
      }
    }
    return index.build();
  }
}
