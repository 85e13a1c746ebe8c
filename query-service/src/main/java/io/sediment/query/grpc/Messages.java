package io.sediment.query.grpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.http.RequestBody;
import io.sediment.rrd.Ipc;
import io.sediment.schemas.log.ErrorCode;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.arrow.memory.ArrowBuf;

/**
 * The messages of a client's stream, parsed as they arrive. Each lies off the heap, and its byte
 * fields point there, so they are valid only until the following {@link #next} or the close.
 */
final class Messages<R> implements Iterator<R>, AutoCloseable {
  private final RequestBody body;
  private final Parser<R> parser;
  private final ByteBuffer frame = ByteBuffer.allocate(Call.FRAME_BYTES);
  private ArrowBuf memory = Ipc.ALLOCATOR.getEmpty();

  Messages(RequestBody body, Parser<R> parser) {
    this.body = body;
    this.parser = parser;
  }

  @Override
  public boolean hasNext() {
    if (frame.position() == 0 && body.read(frame) < 0) {
      return false;
    }
    fill(frame);
    return true;
  }

  @Override
  public R next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int length = frame.getInt(1);
    if (frame.get(0) != 0) {
      throw CatalogException.invalid("The request's messages must be binary, and not compressed.");
    }
    if (length < 0) {
      throw CatalogException.of(
          ErrorCode.TOO_LARGE, "A message must be under 2 GiB. Send smaller batches.");
    }
    frame.clear();
    if (length > memory.capacity()) {
      close();
      memory = Ipc.ALLOCATOR.buffer(length);
    }
    ByteBuffer bytes = memory.nioBuffer(0, length);
    fill(bytes);
    CodedInputStream input = UnsafeByteOperations.unsafeWrap(bytes.flip()).newCodedInput();
    input.enableAliasing(true);
    try {
      return parser.parseFrom(input);
    } catch (InvalidProtocolBufferException e) {
      throw CatalogException.invalid("A message of the request is malformed: %s", e.getMessage());
    }
  }

  @Override
  public void close() {
    memory.close();
    memory = Ipc.ALLOCATOR.getEmpty();
  }

  private void fill(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      if (body.read(bytes) < 0) {
        throw CatalogException.invalid("The request ends inside a message. Send it again.");
      }
    }
  }
}
