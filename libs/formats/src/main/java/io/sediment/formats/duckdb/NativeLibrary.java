package io.sediment.formats.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The driver unpacks 70 MB into the temporary folder that the JVM started with, where each crash
 * would leave them. Once loaded, the library needs no name.
 */
final class NativeLibrary {
  private static final Path MAPPINGS = Path.of("/proc/self/maps");
  private static final Pattern UNPACKED = Pattern.compile("(?m) (/.*/libduckdb_java\\d+\\.so)$");
  private static final AtomicBoolean unlinked = new AtomicBoolean();

  private NativeLibrary() {}

  /** Deletes the file that this process has loaded, where the system says which that is. */
  static void unlink() {
    if (unlinked.getAndSet(true)) {
      return;
    }
    try {
      Matcher mapping = UNPACKED.matcher(Files.readString(MAPPINGS, ISO_8859_1));
      if (mapping.find()) {
        Files.delete(Path.of(mapping.group(1)));
      }
    } catch (IOException notLinux) {
      // The driver still deletes it on a normal exit.
    }
  }
}
