package io.sediment.query.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.PercentEscaper;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.http.Outflow;
import io.sediment.query.http.WireStatus;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The reply to one call, written from one worker thread. Writing blocks while the client is behind,
 * and throws {@link CancellationException} once it has left.
 */
public final class Call {
  public static final int FRAME_BYTES = 5;

  private static final byte TRAILERS = (byte) 0x80;
  private static final int HOLD_BYTES = 64 << 10;
  private static final PercentEscaper ESCAPER =
      new PercentEscaper("!\"#$&'()*+,-./:;<=>?@[]^_`{|}~ ", false);

  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Outflow outflow;
  private final boolean web;

  /** Small messages wait here, so that a short reply and its trailers change threads once. */
  private Buffer held = Buffer.buffer(0);

  /** Must be called on the request's event loop. */
  Call(RoutingContext context, boolean web) {
    this.request = context.request();
    this.response = context.response();
    this.outflow = new Outflow(context);
    this.web = web;
    response
        .setChunked(true)
        .putHeader("content-type", web ? "application/grpc-web+proto" : "application/grpc");
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(request.getHeader(name));
  }

  public boolean isAbandoned() {
    return outflow.isAbandoned();
  }

  /** The action runs if the client leaves before the reply has ended. It must not block. */
  public void onAbandoned(Runnable action) {
    outflow.onAbandoned(action);
  }

  /** What precedes a message of that length. */
  public static byte[] frame(long messageBytes) {
    return ByteBuffer.allocate(FRAME_BYTES).putInt(1, (int) messageBytes).array();
  }

  public void send(MessageLite message) {
    byte[] bytes = message.toByteArray();
    if (bytes.length < HOLD_BYTES) {
      held.appendBytes(frame(bytes.length)).appendBytes(bytes);
      if (held.length() >= HOLD_BYTES) {
        flush();
      }
    } else {
      write(Unpooled.wrappedBuffer(frame(bytes.length), bytes), () -> {});
    }
  }

  /** Sends one message, in pieces whose memory may be freed as soon as this returns or throws. */
  public void send(Collection<ByteBuffer> pieces) {
    held.appendBytes(frame(pieces.stream().mapToLong(ByteBuffer::remaining).sum()));
    List<Buffer> lent = new ArrayList<>();
    for (ByteBuffer piece : pieces) {
      Buffer bytes = Outflow.wrap(Unpooled.wrappedBuffer(piece));
      if (bytes.length() < HOLD_BYTES) {
        held.appendBuffer(bytes);
      } else {
        lent.add(takeHeld());
        lent.add(bytes);
      }
    }
    if (!lent.isEmpty()) {
      lent.add(takeHeld());
      outflow.lend(lent);
    } else if (held.length() >= HOLD_BYTES) {
      flush();
    }
  }

  /** Sends the headers and whatever is held, now. */
  public void flush() {
    outflow.write(List.of(takeHeld()), () -> {});
  }

  /** Sends bytes that are framed already. They may be reused once the callback has run. */
  public void write(ByteBuf bytes, Runnable onSent) {
    Buffer first = takeHeld();
    Buffer second = Outflow.wrap(bytes);
    outflow.write(first.length() > 0 ? List.of(first, second) : List.of(second), onSent);
  }

  void finish(@Nullable CatalogException error) {
    Buffer last = takeHeld();
    var trailers = new LinkedHashMap<String, String>();
    trailers.put("grpc-status", error == null ? "0" : "" + WireStatus.of(error.code()).grpc());
    if (error != null) {
      trailers.put("grpc-message", escape(error.failure().getMessage()));
    }
    outflow.end(() -> end(last, trailers, error != null));
  }

  private void end(Buffer last, Map<String, String> trailers, boolean failed) {
    if (failed && !response.headWritten()) {
      response.setChunked(false).headers().addAll(trailers);
      response.end();
    } else if (web) {
      var text = new StringBuilder();
      trailers.forEach((name, value) -> text.append(name).append(':').append(value).append("\r\n"));
      response.end(
          last.appendByte(TRAILERS).appendInt(text.length()).appendString(text.toString()));
    } else {
      response.trailers().addAll(trailers);
      response.end(last);
    }
  }

  private Buffer takeHeld() {
    Buffer taken = held;
    held = Buffer.buffer(0);
    return taken;
  }

  /** Returns once what was written has left, and so holds no more memory. */
  public void awaitSent() {
    outflow.awaitSent();
  }

  /** Clients limit trailers to 8 kB, and escaping makes a letter up to nine bytes long. */
  private static String escape(String message) {
    // Through UTF-8, which mends a surrogate pair that was cut in two.
    String escaped = ESCAPER.escape(new String(message.getBytes(UTF_8), UTF_8));
    return escaped.length() <= 6000 ? escaped : escape(message.substring(0, message.length() / 2));
  }
}
