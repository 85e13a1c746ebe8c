package io.sediment.query.http;

import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.http2.Http2Error;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * Carries a reply from one worker thread to the event loop. Writing blocks while the client is
 * behind, and throws {@link CancellationException} once it has left.
 */
public final class Outflow {
  static final Duration STALL_LIMIT = Duration.ofMinutes(5);

  /** One system call sends no more than this, and the default of 64 kB makes for too many. */
  private static final WriteBufferWaterMark WRITE_BUFFER =
      new WriteBufferWaterMark(512 << 10, 1 << 20);

  private final HttpServerResponse response;
  private final Channel channel;
  private final Context eventLoop = Vertx.currentContext();
  private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
  private CompletableFuture<Void> lastWrite = CompletableFuture.completedFuture(null);

  /** Of the event loop. */
  private boolean ending;

  /** Must be called on the request's event loop. */
  public Outflow(RoutingContext context) {
    response = context.response();
    channel = ((ConnectionBase) context.request().connection()).channel();
    channel.config().setWriteBufferWaterMark(WRITE_BUFFER);
    context.addEndHandler(
        over -> {
          if (!ending) {
            abandoned.complete(null);
          }
        });
  }

  @SuppressWarnings("deprecation") // Vert.x 4 has no other way to send bytes without copying them.
  public static Buffer wrap(ByteBuf bytes) {
    return Buffer.buffer(bytes);
  }

  public boolean isAbandoned() {
    return abandoned.isDone();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nobody is left to hear that the action failed.
  public void onAbandoned(Runnable action) {
    abandoned.thenRun(action);
  }

  /**
   * Sends one or more pieces after the last write has left. The callback runs if they leave too.
   */
  public void write(List<Buffer> pieces, Runnable onSent) {
    awaitSent();
    var written = new CompletableFuture<Void>();
    lastWrite = written;
    eventLoop.runOnContext(
        ready -> {
          if (isOver()) {
            written.cancel(false);
            return;
          }
          Future.join(pieces.stream().map(response::write).toList())
              .onComplete(
                  sent -> {
                    onSent.run();
                    written.complete(null);
                  },
                  lost -> written.cancel(false));
        });
  }

  /** Sends memory that the caller may free as soon as this returns or throws. */
  public void lend(List<Buffer> pieces) {
    try {
      write(pieces, () -> {});
      awaitSent();
    } catch (CancellationException e) {
      awaitDrained();
      throw e;
    }
  }

  /** Returns once what was written has left, and so holds no more memory. */
  public void awaitSent() {
    try {
      Uninterruptibles.getUninterruptibly(lastWrite, STALL_LIMIT);
    } catch (CancellationException | ExecutionException | TimeoutException e) {
      if (abandoned.complete(null)) {
        eventLoop.runOnContext(ready -> reset());
      }
      throw new CancellationException("The client has stopped reading.");
    }
  }

  /** Runs the last step of the reply on the event loop, unless the client has left. */
  public void end(Runnable step) {
    eventLoop.runOnContext(
        ready -> {
          if (!isOver()) {
            ending = true;
            step.run();
          }
        });
  }

  /** Ends the reply so that the client knows it is not whole. */
  void cut() {
    end(this::reset);
  }

  private void reset() {
    if (!response.closed()) {
      response.reset(Http2Error.INTERNAL_ERROR.code());
    }
  }

  private boolean isOver() {
    return ending || isAbandoned() || response.closed();
  }

  /** A write fails when its HTTP/2 stream is reset, though its first frames may still be queued. */
  private void awaitDrained() {
    if (!channel
        .writeAndFlush(Unpooled.EMPTY_BUFFER)
        .awaitUninterruptibly(STALL_LIMIT.toMillis())) {
      channel.pipeline().firstContext().close().awaitUninterruptibly();
    }
  }
}
