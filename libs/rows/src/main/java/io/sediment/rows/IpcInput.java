package io.sediment.rows;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/** The bytes of an IPC stream. */
interface IpcInput extends AutoCloseable {
  /** Fewer bytes only at the end. */
  byte[] read(int length);

  /** A message's body, off the heap and valid within the scope. Null if the input ends first. */
  @Nullable ArrowBuf body(int length, Scope scope);

  @Override
  void close();

  final class Streamed implements IpcInput {
    private static final int BLOCK_BYTES = 64 << 10;

    private final InputStream in;

    Streamed(InputStream in) {
      this.in = in;
    }

    @Override
    public byte[] read(int length) {
      try {
        return in.readNBytes(length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public @Nullable ArrowBuf body(int length, Scope scope) {
      // A false length costs only addresses: the system backs a page when it is first written.
      ArrowBuf body = scope.allocate(length);
      byte[] block = new byte[Math.min(length, BLOCK_BYTES)];
      try {
        for (int done = 0; done < length; ) {
          int count = in.read(block, 0, Math.min(block.length, length - done));
          if (count < 0) {
            return null;
          }
          body.setBytes(done, block, 0, count);
          done += count;
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return body.slice(0, length);
    }

    @Override
    public void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Owns a buffer, and lends its parts. */
  final class InMemory implements IpcInput {
    private final ArrowBuf stream;
    private long position;
    private boolean closed;

    InMemory(ArrowBuf stream) {
      this.stream = stream;
    }

    @Override
    public byte[] read(int length) {
      byte[] bytes = new byte[(int) Math.min(length, stream.capacity() - position)];
      stream.getBytes(position, bytes);
      position += bytes.length;
      return bytes;
    }

    @Override
    public @Nullable ArrowBuf body(int length, Scope scope) {
      if (length > stream.capacity() - position) {
        return null;
      }
      position += length;
      return stream.slice(position - length, length);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        stream.close();
      }
    }
  }
}
