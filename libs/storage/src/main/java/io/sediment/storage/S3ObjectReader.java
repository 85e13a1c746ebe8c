package io.sediment.storage;

import io.minio.GetObjectArgs;
import io.minio.GetObjectResponse;
import io.minio.MinioAsyncClient;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** One conditional, ranged GET for each read. */
record S3ObjectReader(
    MinioAsyncClient client, ObjectUrl url, long sizeBytes, @Nullable String stamp)
    implements ObjectReader {
  @Override
  public void read(long offset, ByteBuffer into) {
    Ranges.check(url, sizeBytes, offset, into.remaining());
    if (!into.hasRemaining()) {
      return;
    }
    S3Calls.read(
        url,
        () -> {
          GetObjectArgs.Builder request =
              S3ObjectStore.at(url, GetObjectArgs.builder())
                  .offset(offset)
                  .length((long) into.remaining());
          if (stamp != null) {
            request.matchETag('"' + stamp + '"');
          }
          try (GetObjectResponse response = client.getObject(request.build()).get()) {
            checkRange(response.headers().get("Content-Range"), offset, into.remaining());
            // A slice, so that an attempt that breaks off leaves the position for the next.
            return fill(into.slice(), response);
          }
        });
    into.position(into.limit());
  }

  @Override
  public void close() {
    // Each read has checked the stamp and given its connection back.
  }

  private void checkRange(@Nullable String range, long offset, int lengthBytes) throws IOException {
    if (range == null) {
      if (offset != 0 || lengthBytes != sizeBytes) {
        throw new IOException("it ignored the range that was asked for");
      }
    } else if (!range.startsWith("bytes " + offset + "-" + (offset + lengthBytes - 1) + "/")
        || (stamp != null && !range.endsWith("/" + sizeBytes))) {
      throw StorageException.changed(url);
    }
  }

  private static ByteBuffer fill(ByteBuffer buffer, InputStream input) throws IOException {
    ReadableByteChannel channel = Channels.newChannel(input);
    while (buffer.hasRemaining()) {
      if (channel.read(buffer) < 0) {
        throw new EOFException("the answer broke off");
      }
    }
    return buffer;
  }
}
