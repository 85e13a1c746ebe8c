package io.sediment.formats;

import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A temporary file that only this user can read. Closing deletes it. */
record Spool(Path path) implements AutoCloseable {
  interface Reading {
    Rows open(Path file) throws IOException;
  }

  static Spool create() throws IOException {
    // Java's own default is fixed at start-up, before the server names its folder.
    Path folder = Path.of(System.getProperty("java.io.tmpdir")).toRealPath();
    return new Spool(Files.createTempFile(folder, "rows", null));
  }

  /** Copies the body to a file, which lasts as long as the rows that are read from it. */
  static Rows read(InputStream body, Reading reading) {
    @Nullable Spool unowned = null;
    try {
      Spool spool = create();
      unowned = spool;
      try (OutputStream out = Files.newOutputStream(spool.path, StandardOpenOption.WRITE)) {
        if (body.transferTo(out) == 0) {
          throw empty();
        }
      }
      Rows rows = Streams.onClose(reading.open(spool.path), spool::close);
      unowned = null;
      return rows;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      if (unowned != null) {
        unowned.close();
      }
    }
  }

  /** A failed export leaves such a file, and an overwrite with it would empty the table. */
  static DataException empty() {
    return DataException.invalid("The file is empty. Check the program that wrote it.");
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
