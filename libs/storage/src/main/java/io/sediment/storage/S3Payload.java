package io.sediment.storage;

import io.minio.PutObjectAPIBaseArgs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** The bytes of one request, kept because they are read for the signature and for each attempt. */
interface S3Payload {
  /** Larger payloads wait in a temporary file. */
  int MEMORY_BYTES = 8 << 20;

  void attachTo(PutObjectAPIBaseArgs.Builder<?, ?> request) throws IOException;

  /** Takes the body's next bytes, which last until the sender returns. */
  static <T> T send(ObjectUrl url, Body body, long lengthBytes, Function<S3Payload, T> sender) {
    try {
      if (lengthBytes <= MEMORY_BYTES) {
        var buffer = new ByteArrayOutputStream((int) lengthBytes);
        body.copy(lengthBytes, buffer);
        byte[] data = buffer.toByteArray();
        return sender.apply(request -> request.data(data, data.length));
      }
      Path path = Files.createTempFile("sediment-", ".part");
      try (var file = new RandomAccessFile(path.toFile(), "rw")) {
        // Without a name it cannot outlive a crash.
        Files.delete(path);
        body.copy(lengthBytes, Channels.newOutputStream(file.getChannel()));
        return sender.apply(
            request -> {
              file.seek(0);
              request.file(file, lengthBytes);
            });
      }
    } catch (IOException e) {
      throw new StorageException(
          StorageException.Kind.UNAVAILABLE,
          "A part of %s could not be kept in the temporary folder (%s)."
              .formatted(url, e.getMessage()),
          e);
    }
  }
}
