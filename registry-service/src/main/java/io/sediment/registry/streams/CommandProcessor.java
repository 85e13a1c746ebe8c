package io.sediment.registry.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.WireFormat;
import io.sediment.platform.model.Limits;
import io.sediment.platform.model.Principals;
import io.sediment.registry.catalog.Applier;
import io.sediment.registry.catalog.Catalog;
import io.sediment.registry.catalog.Decider;
import io.sediment.registry.catalog.Decision;
import io.sediment.registry.catalog.KeyValues;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CommandPart;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.RequestDecided;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/** Decides each command, and writes its events, its outcome and the state in one transaction. */
final class CommandProcessor extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
  static final String STORE = "catalog";
  private static final String DECIDE = "decide";

  private final WireFormat wire;
  private final EventLog log;
  private final LongSupplier pollEnd;
  private boolean caughtUp;

  private CommandProcessor(WireFormat wire, EventLog log, LongSupplier pollEnd) {
    this.wire = wire;
    this.log = log;
    this.pollEnd = pollEnd;
  }

  /** It asks for a commit on reaching the offset that {@link PollEnd} gives. */
  static Topology topology(WireFormat wire, EventLog log, LongSupplier pollEnd) {
    var in = new ByteArrayDeserializer();
    var out = new ByteArraySerializer();
    var store =
        Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(STORE), Serdes.String(), Serdes.ByteArray());
    return new Topology()
        .addSource("commands", in, in, Topic.COMMANDS.name())
        .addProcessor(DECIDE, () -> new CommandProcessor(wire, log, pollEnd), "commands")
        .addStateStore(store, DECIDE)
        .addSink(Topic.EVENTS.name(), Topic.EVENTS.name(), out, out, DECIDE)
        .addSink(Topic.OUTCOMES.name(), Topic.OUTCOMES.name(), out, out, DECIDE);
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    super.init(context);
    caughtUp = false;
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    var store = new StoreKeyValues(context().getStateStore(STORE));
    if (!caughtUp) {
      catchUp(store);
      caughtUp = true;
    }
    Command command = WireFormat.decode(Topic.COMMANDS, record.headers(), record.value());
    if (command.getAction() instanceof CommandPart part) {
      new PendingParts(store)
          .add(
              command.getOrigin(),
              part,
              record.timestamp(),
              whole -> WireFormat.decode(Topic.COMMANDS, record.headers(), whole))
          .ifPresent(whole -> decide(store, whole));
    } else {
      decide(store, command);
    }
    if (context().recordMetadata().orElseThrow().offset() >= pollEnd.getAsLong()) {
      context().commit();
    }
  }

  /** The events are the truth, whatever became of the store and its changelog. */
  private void catchUp(KeyValues store) {
    var request = new ArrayList<Event>();
    log.readAfter(
        new Catalog(store).sequence(),
        event -> {
          request.add(event);
          if (event.getChange() instanceof RequestDecided) {
            var state = new Catalog(store);
            request.forEach(each -> Applier.apply(state, each));
            state.prepareCommit().run();
            request.clear();
          }
        });
  }

  private void decide(KeyValues store, Command command) {
    Runnable commit;
    try {
      commit = prepare(Decider.decide(store, command));
    } catch (CatalogException tooLarge) {
      // The broker would refuse the record, and this command would block the catalog for good.
      commit = prepare(Decider.refuse(store, command, tooLarge.failure()));
    }
    commit.run();
  }

  private Runnable prepare(Decision decision) {
    List<byte[]> events =
        decision.events().stream()
            .map(event -> Limits.checkRecord(wire.encode(Topic.EVENTS, event)))
            .toList();
    Runnable storeState = decision.state().prepareCommit();
    Outcome outcome = decision.outcome();
    return () -> {
      events.forEach(event -> forward(Topic.EVENTS, null, event));
      storeState.run();
      // Others hear from the projection, and each further topic slows the transaction.
      if (decision.origin().getPrincipal().equals(Principals.PRODUCER)) {
        byte[] key = outcome.getRequest().getBytes(UTF_8);
        forward(Topic.OUTCOMES, key, wire.encode(Topic.OUTCOMES, outcome));
      }
    };
  }

  private void forward(Topic<?> topic, byte @Nullable [] key, byte[] value) {
    long now = context().currentSystemTimeMs();
    context().forward(new Record<>(key, value, now, WireFormat.headers(topic)), topic.name());
  }
}
