package io.sediment.registry;

import static io.sediment.registry.Commands.WIRE;
import static io.sediment.registry.Commands.asCommand;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.WireFormat;
import io.sediment.registry.catalog.Applier;
import io.sediment.registry.catalog.Catalog;
import io.sediment.registry.catalog.Decider;
import io.sediment.registry.catalog.Decision;
import io.sediment.registry.catalog.KeyValues;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.RequestDecided;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs commands through the real decider, and checks what must hold of every one of them. */
public final class GivenCatalog {
  private final MemoryKeyValues store = new MemoryKeyValues();
  private final List<Event> log = new ArrayList<>();
  private int requests;

  /** What one command led to. The changes leave out the closing {@link RequestDecided}. */
  public record Result(Outcome outcome, List<Object> changes) {
    @CanIgnoreReturnValue
    public Result thenAccepted() {
      assertThat(outcome.getError()).isNull();
      assertThat(outcome.getFailures()).isEmpty();
      return this;
    }

    public void thenChanges(Object... expected) {
      assertThat(thenAccepted().changes).containsExactly(expected);
    }

    public void thenRefused(ErrorCode code, String... words) {
      assertThat(outcome.getError()).isNotNull();
      assertThat(outcome.getError().getCode()).isEqualTo(code);
      assertThat(outcome.getError().getMessage()).contains(words);
    }

    public void thenOneSourceFailed(ErrorCode code, String... words) {
      assertThat(outcome.getError()).isNull();
      assertThat(outcome.getFailed()).isOne();
      Failure failure = outcome.getFailures().get(0).getError();
      assertThat(failure.getCode()).isEqualTo(code);
      assertThat(failure.getMessage()).contains(words);
    }
  }

  public void given(Object... actions) {
    for (Object action : actions) {
      when(action).thenAccepted();
    }
  }

  public Result when(Object action) {
    return when("request-" + ++requests, action);
  }

  public Result when(String request, Object action) {
    var before = snapshot("");
    Decision decision = Decider.decide(new ReadOnly(store), asCommand(request, action));
    List<Event> events = decision.events();
    Decider.decide(store, asCommand(request, action)).state().prepareCommit().run();
    log.addAll(events);
    if (decision.outcome().getError() != null && !events.isEmpty()) {
      assertThat(events).as("the events of a refusal").hasSize(1);
      var after = snapshot("");
      assertThat(after.remove("request/" + request)).as("the record of a refusal").isNotNull();
      before.remove("sequence");
      after.remove("sequence");
      assertThat(after).as("the store after a refusal").isEqualTo(before);
    }
    return new Result(
        decision.outcome(),
        events.stream()
            .map(Event::getChange)
            .filter(change -> !(change instanceof RequestDecided))
            .toList());
  }

  public Catalog state() {
    return new Catalog(store);
  }

  public List<Event> log() {
    return log;
  }

  public SortedMap<String, ByteString> snapshot(String prefix) {
    return MemoryKeyValues.snapshot(store, prefix);
  }

  /** The store that the events alone lead to, once they have been through the wire. */
  public static SortedMap<String, ByteString> replay(List<Event> events) {
    var replayed = new MemoryKeyValues();
    for (Event event : events) {
      var state = new Catalog(replayed);
      byte[] record = WIRE.encode(Topic.EVENTS, event);
      Applier.apply(
          state, WireFormat.decode(Topic.EVENTS, WireFormat.headers(Topic.EVENTS), record));
      state.prepareCommit().run();
    }
    return MemoryKeyValues.snapshot(replayed, "");
  }

  private record ReadOnly(KeyValues store) implements KeyValues {
    @Override
    public byte @Nullable [] get(String key) {
      return store.get(key);
    }

    @Override
    public void scan(String prefix, BiConsumer<String, byte[]> visitor) {
      store.scan(prefix, visitor);
    }

    @Override
    public void put(String key, byte @Nullable [] value) {
      throw new AssertionError("Deciding wrote to " + key);
    }
  }
}
