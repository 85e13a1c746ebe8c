package io.sediment.query.grpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.http.RequestBody;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** The calls that are served, by name. A handler may block. */
public final class Rpcs {
  private final Map<String, BiConsumer<Call, ByteString>> handlers = new HashMap<>();
  private final Map<String, BiConsumer<Call, RequestBody>> streamHandlers = new HashMap<>();

  public <R> void unary(String name, Parser<R> parser, BiFunction<Call, R, MessageLite> handler) {
    stream(name, parser, (call, request) -> call.send(handler.apply(call, request)));
  }

  public <R> void stream(String name, Parser<R> parser, BiConsumer<Call, R> handler) {
    handlers.put(
        name,
        (call, body) -> {
          try {
            handler.accept(call, parser.parseFrom(body));
          } catch (InvalidProtocolBufferException e) {
            throw CatalogException.invalid("The %s request is malformed: %s", name, e.getMessage());
          }
        });
  }

  /**
   * A call with any number of requests and one reply. The iterator throws, rather than ends, if the
   * client breaks off. A request's byte fields lie off the heap, and must not be touched once the
   * following request has been taken or the handler has returned.
   */
  public <R> void clientStream(
      String name, Parser<R> parser, BiFunction<Call, Iterator<R>, MessageLite> handler) {
    streamHandlers.put(
        name,
        (call, body) -> {
          try (var requests = new Messages<>(body, parser)) {
            call.send(handler.apply(call, requests));
          }
        });
  }

  Optional<BiConsumer<Call, RequestBody>> findClientStream(String name) {
    return Optional.ofNullable(streamHandlers.get(name));
  }

  Optional<BiConsumer<Call, ByteString>> find(String name) {
    return Optional.ofNullable(handlers.get(name));
  }
}
