package io.sediment.query.grpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.sediment.platform.error.CatalogException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** The calls that are served, by name. A handler may block. */
public final class Rpcs {
  private final Map<String, BiConsumer<Call, ByteString>> handlers = new HashMap<>();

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

  Optional<BiConsumer<Call, ByteString>> find(String name) {
    return Optional.ofNullable(handlers.get(name));
  }
}
