package io.sediment.query.grpc;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.quarkus.arc.All;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.http.RequestBody;
import io.sediment.query.http.Workers;
import io.sediment.schemas.log.ErrorCode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Serves Rerun's service as gRPC and as gRPC-Web. The two differ only in where the trailers go and
 * Quarkus has just the first, so one route does both; it also lets chunks go from file to socket
 * without becoming messages.
 */
@Singleton
final class GrpcEndpoint {
  private static final String SERVICE = "/rerun.cloud.v1alpha1.RerunCloudService/";
  private static final int MAX_REQUEST_BYTES = 64 << 20;

  private final Rpcs rpcs = new Rpcs();
  private final Workers workers;

  GrpcEndpoint(@All List<RpcProvider> providers, Workers workers) {
    this.workers = workers;
    providers.forEach(provider -> provider.register(rpcs));
  }

  void install(@Observes Router router) {
    // Netty's default cuts concurrent replies into frames of 1 kB, which doubles their cost. Vert.x
    // reads this when it makes the server, which is after the routes.
    System.setProperty("vertx.h2StreamByteDistributor", "uniform");
    router.post().order(Workers.ROUTE_ORDER).handler(this::accept);
  }

  private void accept(RoutingContext context) {
    HttpServerRequest request = context.request();
    String type = requireNonNullElse(request.getHeader("content-type"), "");
    if (!type.startsWith("application/grpc")) {
      context.next();
      return;
    }
    var call = new Call(context, type.startsWith("application/grpc-web"));
    String name =
        request.path().startsWith(SERVICE)
            ? request.path().substring(SERVICE.length())
            : request.path();
    Optional<BiConsumer<Call, RequestBody>> streamHandler = rpcs.findClientStream(name);
    if (streamHandler.isPresent()) {
      var body = new RequestBody(context);
      run(call, () -> streamHandler.get().accept(call, body));
      return;
    }
    Optional<BiConsumer<Call, ByteString>> handler = rpcs.find(name);
    if (handler.isEmpty()) {
      request.handler(unread -> {}).resume();
      call.finish(CatalogException.of(ErrorCode.UNSUPPORTED, "Sediment does not serve %s.", name));
      return;
    }

    Buffer body = Buffer.buffer();
    request.endHandler(
        end -> run(call, () -> handler.get().accept(call, onlyMessage(body.getBytes()))));
    request.handler(
        bytes -> {
          if (body.appendBuffer(bytes).length() > MAX_REQUEST_BYTES) {
            request.endHandler(end -> {}).handler(unread -> {});
            call.finish(
                CatalogException.of(
                    ErrorCode.TOO_LARGE,
                    "A request may have %,d bytes at most.",
                    MAX_REQUEST_BYTES));
          }
        });
    request.resume();
  }

  private void run(Call call, Runnable handler) {
    workers.run(
        () -> {
          handler.run();
          call.finish(null);
        },
        call::finish);
  }

  private static ByteString onlyMessage(byte[] body) {
    int length = body.length - Call.FRAME_BYTES;
    if (length < 0 || body[0] != 0 || ByteBuffer.wrap(body).getInt(1) != length) {
      throw CatalogException.invalid("The request must be one binary message, not compressed.");
    }
    return UnsafeByteOperations.unsafeWrap(body, Call.FRAME_BYTES, length);
  }
}
