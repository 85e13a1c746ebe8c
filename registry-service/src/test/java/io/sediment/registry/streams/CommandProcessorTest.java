package io.sediment.registry.streams;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.B;
import static io.sediment.registry.Commands.INTS;
import static io.sediment.registry.Commands.WIRE;
import static io.sediment.registry.Commands.asCommand;
import static io.sediment.registry.Commands.createDataset;
import static io.sediment.registry.Commands.layer;
import static io.sediment.registry.Commands.register;
import static io.sediment.registry.Commands.unregister;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.sediment.platform.log.CommandParts;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.WireFormat;
import io.sediment.platform.model.Limits;
import io.sediment.registry.GivenCatalog;
import io.sediment.registry.MemoryKeyValues;
import io.sediment.registry.catalog.KeyValues;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.SourceFailure;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandProcessorTest {
  /** Stands for the event topic. */
  private final List<Event> log = new ArrayList<>();

  private final List<TestRecord<byte[], byte[]>> outcomeRecords = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  @TempDir private Path folder;
  private TopologyTestDriver driver;

  @BeforeEach
  void start() {
    var settings = new Properties();
    settings.put(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
    EventLog events =
        (sequence, visitor) -> log.subList((int) sequence, log.size()).forEach(visitor);
    driver = new TopologyTestDriver(CommandProcessor.topology(WIRE, events, () -> 0), settings);
  }

  @AfterEach
  void stop() {
    driver.close();
  }

  @Test
  void writesWhatTheDeciderDecidesAndKeysEachOutcomeByItsRequest() {
    var expected = new GivenCatalog();
    Outcome accepted = expected.when("größe", createDataset(A, "drives")).outcome();
    Outcome refused = expected.when("again", createDataset(B, "drives")).outcome();

    send(records("größe", createDataset(A, "drives")));
    send(records("again", createDataset(B, "drives")));

    assertThat(log).isEqualTo(expected.log());
    assertThat(stored("")).isEqualTo(expected.snapshot(""));
    assertThat(outcomes()).containsExactly(accepted, refused);
    assertThat(outcomeRecords)
        .extracting(record -> new String(record.key(), UTF_8))
        .containsExactly("größe", "again");
  }

  @Test
  void aCommandInPartsIsDecidedWholeByItsLastPart() {
    List<byte[]> first = threeParts("first", "s");
    List<byte[]> second = threeParts("second", "t");

    send(List.of(first.get(0), second.get(0), first.get(1), second.get(1)));
    assertThat(log).isEmpty();
    send(records("between", createDataset(A, "drives")));
    send(List.of(second.get(2), first.get(2)));

    assertThat(outcomes())
        .extracting(Outcome::getRequest, Outcome::getRegistered, Outcome::getVersion)
        .containsExactly(tuple("between", 0, 0L), tuple("second", 2, 1L), tuple("first", 2, 2L));
    assertThat(stored("part/")).isEmpty();
  }

  @Test
  void commandsDeliveredAgainFromAnyPlaceApplyOnce() {
    var topic = new ArrayList<>(records("create", createDataset(A, "drives")));
    topic.addAll(threeParts("register", "s"));
    topic.addAll(records("unregister", unregister(A, List.of("s1"), null)));
    send(topic);
    int events = log.size();
    var state = stored("");
    List<Outcome> first = outcomes();

    for (int offset = 0; offset < topic.size(); offset++) {
      send(topic.subList(offset, topic.size()));

      assertThat(log.size()).isEqualTo(events);
      assertThat(stored("")).isEqualTo(state);
    }
    assertThat(outcomes()).hasSizeGreaterThan(first.size()).hasSameElementsAs(first);
  }

  @Test
  void thePartsOfASenderThatDiedMixWithNoneAndAreDroppedInTime() {
    send(records("create", createDataset(A, "drives")));
    send(threeParts("register", "s").subList(0, 2));
    send(threeParts("register", "s"));
    assertThat(outcomes()).extracting(Outcome::getRegistered).containsExactly(0, 2);
    assertThat(stored("part/").keySet()).hasSize(2);

    now = now.plus(Duration.ofDays(2));
    send(threeParts("later", "t"));

    assertThat(stored("part/").keySet()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStoreThatIsEmptyOrBehindCatchesUpBeforeDeciding(boolean empty) {
    var earlier = new GivenCatalog();
    earlier.given(createDataset(A, "drives"));
    if (!empty) {
      earlier.snapshot("").forEach((key, value) -> store().put(key, value.toByteArray()));
    }
    Outcome decided = earlier.when("register", register(A, layer("s", "base", INTS))).outcome();
    log.addAll(earlier.log());

    send(records("register", register(A, layer("s", "base", INTS))));
    send(records("unregister", unregister(A, List.of("s"), null)));

    assertThat(outcomes())
        .containsExactly(
            decided, earlier.when("unregister", unregister(A, List.of("s"), null)).outcome());
    assertThat(log).isEqualTo(earlier.log());
    assertThat(stored("")).isEqualTo(earlier.snapshot(""));
  }

  @Test
  void anEventOverTheRecordLimitBecomesARefusal() {
    var huge = new IndexingPolicy(List.of("x".repeat(Limits.RECORD_BYTES)), null);

    send(records("huge", new CreateDataset(A, "drives", huge)));
    assertThat(log.size()).isOne();
    send(records("small", createDataset(A, "drives")));

    assertThat(outcomes().get(0).getError().getCode()).isEqualTo(ErrorCode.TOO_LARGE);
    assertThat(outcomes().get(1).getError()).isNull();
  }

  /** Registers two segments in dataset A, with a command of a little over 2 MiB. */
  private static List<byte[]> threeParts(String request, String prefix) {
    Layer[] layers =
        Stream.of(prefix + 1, prefix + 2)
            .map(
                segment ->
                    Layer.newBuilder(layer(segment, "base", INTS))
                        .setRecording("x".repeat(1 << 20))
                        .build())
            .toArray(Layer[]::new);
    List<byte[]> parts = records(request, register(A, layers));
    assertThat(parts.size()).isEqualTo(3);
    return parts;
  }

  private static List<byte[]> records(String request, Object action) {
    return CommandParts.split(WIRE, asCommand(request, action));
  }

  private void send(List<byte[]> records) {
    var commands =
        driver.createInputTopic(
            Topic.COMMANDS.name(), new ByteArraySerializer(), new ByteArraySerializer());
    records.forEach(
        value ->
            commands.pipeInput(
                new TestRecord<>(null, value, WireFormat.headers(Topic.COMMANDS), now)));
    drain(Topic.EVENTS)
        .forEach(
            record -> log.add(WireFormat.decode(Topic.EVENTS, record.headers(), record.value())));
    outcomeRecords.addAll(drain(Topic.OUTCOMES));
  }

  private List<TestRecord<byte[], byte[]>> drain(Topic<?> topic) {
    return driver
        .createOutputTopic(topic.name(), new ByteArrayDeserializer(), new ByteArrayDeserializer())
        .readRecordsToList();
  }

  private List<Outcome> outcomes() {
    return outcomeRecords.stream()
        .map(record -> WireFormat.decode(Topic.OUTCOMES, record.headers(), record.value()))
        .toList();
  }

  private KeyValues store() {
    return new StoreKeyValues(driver.getKeyValueStore(CommandProcessor.STORE));
  }

  private SortedMap<String, ByteString> stored(String prefix) {
    var copy = new MemoryKeyValues();
    try (var all = driver.<String, byte[]>getKeyValueStore(CommandProcessor.STORE).all()) {
      all.forEachRemaining(entry -> copy.put(entry.key, entry.value));
    }
    return MemoryKeyValues.snapshot(copy, prefix);
  }

  @Test
  void aRefusalOverTheRecordLimitIsStillRecorded() {
    var failure = new Failure(ErrorCode.NOT_FOUND, "There is no such file.");
    var source = new SourceFailure("file:///" + "x".repeat(Limits.RECORD_BYTES), "", "", failure);

    send(records("huge", new Refuse("RegisterLayers", failure, List.of(source))));

    assertThat(outcomes().get(0).getError().getCode()).isEqualTo(ErrorCode.TOO_LARGE);
  }
}
