package io.sediment.storage;

import io.minio.Http;
import io.minio.PutObjectAPIBaseArgs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;

/** The bytes of one request, kept because they are hashed first and read for each attempt. */
interface S3Payload {
  /** Larger payloads wait in a temporary file. */
  int MEMORY_BYTES = 8 << 20;

  void attachTo(PutObjectAPIBaseArgs.Builder<?, ?> request) throws IOException;

  /** Takes the body's next bytes, which last until the sender returns. */
  static <T> T send(ObjectUrl url, Body body, long lengthBytes, Function<S3Payload, T> sender) {
    try {
      if (lengthBytes <= MEMORY_BYTES) {
        var buffer = new ByteArrayOutputStream((int) lengthBytes);
        Http.Headers checksum = copy(body, lengthBytes, buffer);
        byte[] data = buffer.toByteArray();
        return sender.apply(request -> request.data(data, data.length).headers(checksum));
      }
      Path path = Files.createTempFile("sediment-", ".part");
      try (var file = new RandomAccessFile(path.toFile(), "rw")) {
        // Without a name it cannot outlive a crash.
        Files.delete(path);
        Http.Headers checksum =
            copy(body, lengthBytes, Channels.newOutputStream(file.getChannel()));
        return sender.apply(
            request -> {
              file.seek(0);
              request.file(file, lengthBytes).headers(checksum);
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

  /**
   * Gives the checksums. Left to itself the SDK hashes a file without rewinding it, and picks a
   * newer checksum than Content-MD5, which is the one that every S3 takes.
   */
  private static Http.Headers copy(Body body, long lengthBytes, OutputStream output)
      throws IOException {
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
      body.copy(lengthBytes, new DigestOutputStream(new DigestOutputStream(output, md5), sha256));
      return new Http.Headers(
          Http.Headers.CONTENT_MD5,
          Base64.getEncoder().encodeToString(md5.digest()),
          Http.Headers.X_AMZ_CONTENT_SHA256,
          HexFormat.of().formatHex(sha256.digest()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
