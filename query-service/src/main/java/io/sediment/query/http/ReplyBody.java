package io.sediment.query.http;

import static com.google.common.base.Preconditions.checkState;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/**
 * The body of an HTTP reply. Nothing is sent until a good deal has been written, so a small reply
 * is one write, and an early failure can still be told properly.
 */
final class ReplyBody extends OutputStream implements WritableByteChannel {
  private static final int PIECE_BYTES = 256 << 10;

  private final HttpServerResponse response;
  private final Outflow outflow;
  private final int status;
  private final MultiMap headers;
  private final long statedBytes;
  private ByteBuf held = Unpooled.buffer();
  private long writtenBytes;
  private boolean started;

  /** The stated size is -1 if it is not known. */
  ReplyBody(
      HttpServerResponse response,
      Outflow outflow,
      int status,
      MultiMap headers,
      long statedBytes) {
    this.response = response;
    this.outflow = outflow;
    this.status = status;
    this.headers = headers;
    this.statedBytes = statedBytes;
  }

  boolean hasStarted() {
    return started;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    write(ByteBuffer.wrap(bytes, offset, length));
  }

  @Override
  public int write(ByteBuffer bytes) {
    int count = bytes.remaining();
    writtenBytes += count;
    checkState(statedBytes < 0 || writtenBytes <= statedBytes, "The reply is longer than stated");
    if (bytes.isDirect() && count >= PIECE_BYTES) {
      outflow.lend(List.of(takeHeld(), Outflow.wrap(Unpooled.wrappedBuffer(bytes))));
      bytes.position(bytes.limit());
    }
    while (bytes.hasRemaining()) {
      if (held.readableBytes() == PIECE_BYTES) {
        outflow.write(List.of(takeHeld()), () -> {});
      }
      int fitting = Math.min(bytes.remaining(), PIECE_BYTES - held.readableBytes());
      held.writeBytes(bytes.slice(bytes.position(), fitting));
      bytes.position(bytes.position() + fitting);
    }
    return count;
  }

  /** Only this ends the reply, since a writer closes its stream after a failure too. */
  void finish() {
    checkState(statedBytes < 0 || writtenBytes == statedBytes, "The reply is shorter than stated");
    start(writtenBytes);
    Buffer last = Outflow.wrap(held);
    outflow.end(() -> response.end(last));
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}

  private Buffer takeHeld() {
    start(statedBytes);
    Buffer taken = Outflow.wrap(held);
    held = Unpooled.buffer(held.capacity());
    return taken;
  }

  private void start(long sizeBytes) {
    if (started) {
      return;
    }
    started = true;
    response.setStatusCode(status).headers().addAll(headers);
    if (sizeBytes < 0) {
      response.setChunked(true);
    } else {
      response.putHeader("content-length", Long.toString(sizeBytes));
    }
  }
}
