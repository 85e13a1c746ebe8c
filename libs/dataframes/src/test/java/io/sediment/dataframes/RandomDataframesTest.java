package io.sediment.dataframes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.sediment.dataframes.Logs.Row;
import io.sediment.rrd.Sorbet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded datasets, queries and narrowings, beside a model that goes row by row. */
class RandomDataframesTest extends WithEngine {
  private static final List<String> ENTITIES = List.of("/a", "/a/b", "/a/b/c", "/d");
  private static final List<String> SEGMENTS = List.of("s0", "s1", "s2");
  private static final List<String> TIMELINES = List.of("frame", "tick");

  private final Random random = new Random();
  private final MemoryDataset dataset = new MemoryDataset();
  private final Map<String, List<Row>> logs = new TreeMap<>();

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithTheModel(int seed) {
    random.setSeed(seed * 7919L);
    SEGMENTS.forEach(segment -> addSegment(segment, seed % 2 == 0));
    int rows = 0;
    for (int i = 0; i < 25; i++) {
      FrameQuery query = query();
      List<Long> given = random.nextInt(3) == 0 ? distinctTimes(8) : null;
      Frame frame = engine.dataframe(dataset, given == null ? query : sampled(query, given));
      Narrowing narrowing = narrowing(frame.schema());

      List<Map<String, Object>> expected = expected(query, given, narrowing);

      assertThat(rows(frame, narrowing))
          .as("%s %s %s", query, given, narrowing)
          .isEqualTo(expected);
      rows += expected.size();
    }
    assertThat(rows).isGreaterThan(100);
  }

  private List<Map<String, Object>> expected(
      FrameQuery query, @Nullable List<Long> given, Narrowing narrowing) {
    String index = requireNonNull(query.index());
    var expected = new ArrayList<Map<String, Object>>();
    for (String segment : requireNonNullElse(narrowing.segments(), logs.keySet())) {
      List<Row> log = requireNonNull(logs.get(segment));
      var model = new Model(fetched(log, query), index, query.fillLatestAt());
      for (long time : given == null ? model.times() : withinRange(given, log, index)) {
        if (time >= narrowing.indexFrom() && time <= narrowing.indexTo()) {
          Map<String, Object> row = model.rowAt(time);
          row.put(Frame.SEGMENT_ID, segment);
          row.keySet().retainAll(requireNonNullElse(narrowing.columns(), row.keySet()));
          expected.add(row);
        }
      }
    }
    return expected;
  }

  private List<Row> fetched(List<Row> log, FrameQuery query) {
    Set<String> withColumns =
        logs.values().stream()
            .flatMap(List::stream)
            .filter(row -> !Set.of(Sorbet.CLEAR).containsAll(row.cells().keySet()))
            .map(Row::entity)
            .collect(Collectors.toSet());
    return log.stream()
        .filter(row -> requireNonNull(query.contents()).contains(row.entity()))
        .filter(row -> query.fillLatestAt() || withColumns.contains(row.entity()))
        .toList();
  }

  private static Set<Long> withinRange(List<Long> given, List<Row> log, String index) {
    List<Long> times =
        log.stream().map(row -> row.times().get(index)).filter(Objects::nonNull).toList();
    return times.isEmpty()
        ? Set.of()
        : new TreeSet<>(given).subSet(Collections.min(times), true, Collections.max(times), true);
  }

  private void addSegment(String segment, boolean inWindows) {
    var ids = new ArrayDeque<>(shuffled(LongStream.range(0, 1000).boxed().toList()));
    for (int layer = random.nextInt(3); layer >= 0; layer--) {
      List<List<Row>> chunks =
          Stream.generate(() -> chunk(ids)).limit(4 + random.nextInt(10)).toList();
      chunks.forEach(logs.computeIfAbsent(segment, id -> new ArrayList<>())::addAll);
      dataset.add(
          segment, Logs.file(chunks), size -> inWindows ? random.nextInt(1, 4 << 20) + size : size);
    }
  }

  private List<Row> chunk(Deque<Long> ids) {
    String entity = ENTITIES.get(random.nextInt(ENTITIES.size()));
    boolean isStatic = random.nextInt(20) == 0;
    boolean isClear = random.nextInt(5) == 0;
    boolean isRegular = random.nextBoolean();
    List<String> timelines = isStatic ? List.of() : some(TIMELINES);
    List<String> components = some(List.of("x", "y", "z"));
    long start = time();
    int spread = 1 + random.nextInt(30);
    var rows = new ArrayList<Row>();
    for (int count = 1 + random.nextInt(8); rows.size() < count; ) {
      long id = ids.remove();
      var times = new TreeMap<String, Long>();
      timelines.forEach(
          name -> times.put(name, start + (isRegular ? rows.size() : random.nextInt(spread))));
      var cells = new TreeMap<String, List<?>>();
      for (String name : isClear ? List.of(Sorbet.CLEAR) : components) {
        // Every column has a value, since one with none is left out.
        if (rows.isEmpty() || isRegular || random.nextBoolean()) {
          int length = random.nextInt(rows.isEmpty() ? 1 : 0, 3);
          cells.put(
              name, isClear ? List.of(random.nextBoolean()) : Collections.nCopies(length, id));
        }
      }
      rows.add(new Row(entity, id, times, cells));
    }
    return rows;
  }

  private FrameQuery query() {
    List<String> logged =
        logs.values().stream().flatMap(List::stream).map(Row::entity).distinct().toList();
    List<String> contents = random.nextBoolean() ? logged : some(logged);
    return new FrameQuery(some(TIMELINES).get(0), contents, null, random.nextBoolean());
  }

  private static FrameQuery sampled(FrameQuery query, List<Long> times) {
    return new FrameQuery(
        query.index(),
        query.contents(),
        null,
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        IndexValues.of(times),
        query.fillLatestAt());
  }

  private Narrowing narrowing(Schema schema) {
    List<String> names = Lists.transform(schema.getFields(), Field::getName);
    long from = random.nextBoolean() ? Long.MIN_VALUE : time();
    return new Narrowing(
        random.nextBoolean() ? null : shuffled(names).subList(0, random.nextInt(4)),
        random.nextBoolean() ? null : new TreeSet<>(some(SEGMENTS)),
        from,
        random.nextBoolean() ? Long.MAX_VALUE : time() + 20);
  }

  private List<Long> distinctTimes(int count) {
    return Stream.generate(this::time).distinct().limit(count).toList();
  }

  private long time() {
    return random.nextInt(-20, 60);
  }

  /** At least one. */
  private <T> List<T> some(List<T> items) {
    return shuffled(items).subList(0, 1 + random.nextInt(items.size()));
  }

  private <T> List<T> shuffled(List<T> items) {
    var shuffled = new ArrayList<>(items);
    Collections.shuffle(shuffled, random);
    return shuffled;
  }
}
