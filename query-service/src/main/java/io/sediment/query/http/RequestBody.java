package io.sediment.query.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Monitor;
import io.sediment.platform.error.CatalogException;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * A request's body, for a worker to read as it arrives. The client is held back while the worker is
 * behind. A body that breaks off never seems to end: reading it throws a {@link CatalogException}.
 */
public final class RequestBody extends InputStream {
  private static final int PAUSE_BYTES = 1 << 20;

  private final HttpServerRequest request;
  private final Context eventLoop = Vertx.currentContext();
  private final Monitor monitor = new Monitor();
  private final Queue<ByteBuffer> pieces = new ArrayDeque<>();
  private long queuedBytes;
  private boolean awaitsContinue;
  private volatile boolean paused;
  private boolean ended;
  private boolean broken;
  private final Monitor.Guard readable =
      monitor.newGuard(() -> broken || ended || !pieces.isEmpty());

  /** Must be called on the request's event loop. */
  public RequestBody(RoutingContext context) {
    request = context.request();
    awaitsContinue =
        Ascii.equalsIgnoreCase("100-continue", requireNonNullElse(request.getHeader("expect"), ""));
    // Also once the reply is complete. What still comes is dropped, so that the client can hear it.
    context.addEndHandler(over -> locked(this::breakOff));
    request
        .handler(bytes -> locked(() -> add(bytes)))
        .exceptionHandler(failure -> locked(this::breakOff))
        .endHandler(end -> locked(() -> ended = true))
        .resume();
  }

  /** Waits for some bytes, and takes as many as have come and fit. Returns -1 at the end. */
  public int read(ByteBuffer into) {
    monitor.enter();
    try {
      if (awaitsContinue) {
        awaitsContinue = false;
        eventLoop.runOnContext(ready -> request.response().writeContinue());
      }
      if (!monitor.waitForUninterruptibly(readable, Outflow.STALL_LIMIT) || broken) {
        throw CatalogException.invalid("The request broke off before its end. Send it again.");
      }
      ByteBuffer piece = pieces.peek();
      return piece == null ? -1 : take(piece, into);
    } finally {
      monitor.leave();
    }
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    return length == 0 ? 0 : read(ByteBuffer.wrap(into, offset, length));
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  private int take(ByteBuffer piece, ByteBuffer into) {
    int count = Math.min(piece.remaining(), into.remaining());
    into.put(piece.slice(piece.position(), count));
    if (!piece.position(piece.position() + count).hasRemaining()) {
      pieces.remove();
    }
    queuedBytes -= count;
    if (queuedBytes <= PAUSE_BYTES / 2) {
      resume();
    }
    return count;
  }

  @SuppressWarnings("deprecation") // Vert.x 4 has no other way to see bytes without copying them.
  private void add(Buffer bytes) {
    if (broken || bytes.length() == 0) {
      return;
    }
    pieces.add(bytes.getByteBuf().nioBuffer());
    queuedBytes += bytes.length();
    if (queuedBytes >= PAUSE_BYTES && !paused) {
      paused = true;
      request.pause();
    }
  }

  private void breakOff() {
    broken = true;
    pieces.clear();
    resume();
  }

  private void resume() {
    if (paused) {
      paused = false;
      eventLoop.runOnContext(ready -> resumeUnlessPausedAgain());
    }
  }

  private void resumeUnlessPausedAgain() {
    if (!paused && !request.isEnded()) {
      request.resume();
    }
  }

  private void locked(Runnable change) {
    monitor.enter();
    try {
      change.run();
    } finally {
      monitor.leave();
    }
  }
}
