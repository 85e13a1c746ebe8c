package io.sediment.rrd;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A file in memory that notes what is read. Its buffers are slices of one larger array. */
final class ArraySource implements ByteSource {
  private static final int MARGIN = 3;

  final List<Read> reads = new ArrayList<>();

  private final ByteBuffer bytes;
  private final boolean remote;

  record Read(long offset, int length) {}

  ArraySource(byte[] file, boolean remote) {
    this.bytes =
        ByteBuffer.wrap(Bytes.concat(new byte[MARGIN], file, new byte[MARGIN]))
            .slice(MARGIN, file.length);
    this.remote = remote;
  }

  @Override
  public long size() {
    return bytes.limit();
  }

  @Override
  public ByteBuffer read(long offset, int length) {
    reads.add(new Read(offset, length));
    return bytes.slice(Math.toIntExact(offset), length);
  }

  @Override
  public boolean isRemote() {
    return remote;
  }
}
