package io.sediment.query.upload;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import io.sediment.platform.error.CatalogException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;

/** A body that fails, in place of ending, if it has another checksum. So it is never stored. */
final class CheckedBody extends FilterInputStream {
  private final HashingInputStream hashed;
  private final String expected;
  private final Supplier<String> actual;

  CheckedBody(InputStream body, String expected) {
    this(new HashingInputStream(Hashing.sha256(), body), expected);
  }

  private CheckedBody(HashingInputStream hashed, String expected) {
    super(hashed);
    this.hashed = hashed;
    this.expected = expected;
    this.actual = Suppliers.memoize(() -> hashed.hash().toString());
  }

  @Override
  public int read() throws IOException {
    return checkAtEnd(hashed.read());
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    return checkAtEnd(hashed.read(into, offset, length));
  }

  void drain() {
    try {
      transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw CatalogException.invalid("The upload broke off: %s", e.getMessage());
    }
  }

  private int checkAtEnd(int read) {
    if (read < 0 && !actual.get().equals(expected)) {
      throw CatalogException.invalid(
          "The upload has the checksum %s, not %s. Nothing was stored.", actual.get(), expected);
    }
    return read;
  }
}
