package io.sediment.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import okio.Buffer;
import okio.Okio;
import okio.Sink;
import okio.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Where a download goes. A file gets its name only once it is complete. Failures are {@link
 * CommandException}s, so that none is taken for the server's.
 */
final class Destination implements Sink {
  /** The program that read the output has had enough, as {@code head} does. */
  static final class ReaderLeft extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private record Draft(Path path, Path target) {}

  private interface Step {
    void run() throws IOException;
  }

  private final String name;
  private final Sink sink;
  private final @Nullable Draft draft;
  private final AtomicLong sizeBytes = new AtomicLong();

  private Destination(String name, Sink sink, @Nullable Draft draft) {
    this.name = name;
    this.sink = sink;
    this.draft = draft;
  }

  static Destination standard() {
    return new Destination(
        "standard output", Okio.sink(new FileOutputStream(FileDescriptor.out)), null);
  }

  static Destination file(String name) {
    try {
      Path path = Path.of(name);
      if (!Files.exists(path)) {
        return drafted(name, path);
      }
      // A pipe or a device, such as /dev/null, must not be replaced.
      return Files.isRegularFile(path)
          ? drafted(name, path.toRealPath())
          : new Destination(name, Okio.sink(path, StandardOpenOption.WRITE), null);
    } catch (IOException failure) {
      throw CommandException.unwritable(name, failure);
    }
  }

  private static Destination drafted(String name, Path target) throws IOException {
    Path draft =
        Files.createFile(target.resolveSibling(".sediment-" + UUID.randomUUID() + ".part"));
    draft.toFile().deleteOnExit();
    if (Files.exists(target)) {
      Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
    }
    return new Destination(name, Okio.sink(draft), new Draft(draft, target));
  }

  long sizeBytes() {
    return sizeBytes.get();
  }

  void complete() {
    attempt(sink::close);
    Draft written = draft;
    if (written != null) {
      attempt(() -> Files.move(written.path(), written.target(), StandardCopyOption.ATOMIC_MOVE));
    }
  }

  @Override
  public void write(Buffer source, long count) {
    attempt(() -> sink.write(source, count));
    sizeBytes.addAndGet(count);
  }

  @Override
  public void flush() {
    attempt(sink::flush);
  }

  @Override
  public Timeout timeout() {
    return Timeout.NONE;
  }

  @Override
  public void close() {
    attempt(sink::close);
  }

  private void attempt(Step step) {
    try {
      step.run();
    } catch (IOException failure) {
      throw "Broken pipe".equals(failure.getMessage())
          ? new ReaderLeft()
          : CommandException.unwritable(name, failure);
    }
  }
}
