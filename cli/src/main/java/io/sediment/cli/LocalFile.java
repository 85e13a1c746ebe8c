package io.sediment.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.LongConsumer;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;

/**
 * Bytes to upload: a file, a pipe, or a sample inside the jar.
 *
 * @param name what messages call it
 */
record LocalFile(String name, Opener opener) {
  static final long UNKNOWN_SIZE = -1;

  private static final MediaType BYTES = MediaType.get("application/octet-stream");
  private static final int BUFFER_BYTES = 256 * 1024;

  interface Opener {
    InputStream open() throws IOException;
  }

  record Digest(String sha256, long sizeBytes) {}

  static LocalFile of(Path path) {
    return new LocalFile(path.toString(), () -> Files.newInputStream(path));
  }

  /** Reads the file through, and reports each step's bytes. */
  Digest digest(LongConsumer onRead) {
    try (InputStream in = opener.open()) {
      MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
      byte[] buffer = new byte[BUFFER_BYTES];
      long size = 0;
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        sha256.update(buffer, 0, read);
        size += read;
        onRead.accept(read);
      }
      return new Digest(HexFormat.of().formatHex(sha256.digest()), size);
    } catch (IOException failure) {
      throw CommandException.unreadable(name, failure);
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException("Every Java runtime has SHA-256.", impossible);
    }
  }

  /** Streams the bytes that were hashed, and reports each step's bytes. */
  RequestBody body(Digest digest, LongConsumer onSent) {
    return body(BYTES, digest.sizeBytes(), onSent);
  }

  /** Streams so many bytes, or all of a pipe's, and reports each step's. */
  RequestBody body(MediaType type, long sizeBytes, LongConsumer onSent) {
    boolean pipe = sizeBytes == UNKNOWN_SIZE;
    return new RequestBody() {
      @Override
      public MediaType contentType() {
        return type;
      }

      @Override
      public long contentLength() {
        return sizeBytes;
      }

      @Override
      public boolean isOneShot() {
        return pipe;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        try (InputStream in = open()) {
          byte[] buffer = new byte[BUFFER_BYTES];
          for (long left = pipe ? Long.MAX_VALUE : sizeBytes; left > 0; ) {
            int read = in.read(buffer, 0, (int) Math.min(buffer.length, left));
            if (read < 0 && pipe) {
              return;
            } else if (read < 0) {
              throw new CommandException(
                  "The file shrank meanwhile. Try again once it is complete.");
            }
            sink.write(buffer, 0, read);
            left -= read;
            onSent.accept(read);
          }
        }
      }
    };
  }

  private InputStream open() {
    try {
      return opener.open();
    } catch (IOException failure) {
      throw CommandException.unreadable(name, failure);
    }
  }
}
