package io.sediment.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns what the user typed into URLs for the server, or into local files. */
final class Locations {
  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*://");
  private static final String FILE = "file://";

  private Locations() {}

  /** A URL stays as it is; a path becomes an absolute file URL. */
  static String url(String pathOrUrl) {
    return isUrl(pathOrUrl) ? pathOrUrl : path(pathOrUrl).toUri().toString();
  }

  /** A file URL as the path that it names; anything else as it is. */
  static String readable(String url) {
    if (!url.startsWith(FILE + "/")) {
      return url;
    }
    // URLDecoder reads forms, where '+' is a space and a stray '%' is an error.
    String escaped =
        url.substring(FILE.length()).replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    return URLDecoder.decode(escaped, UTF_8);
  }

  /** Whether two URLs name one folder or prefix, however they are spelled. */
  static boolean sameFolder(String one, String other) {
    return readable(one).replaceFirst("/+$", "").equals(readable(other).replaceFirst("/+$", ""));
  }

  static Path absolute(Path path) {
    Path resolved = path.toAbsolutePath().getRoot();
    for (Path part : path.toAbsolutePath()) {
      // After a link, ".." is the parent of the link's target, which normalize() cannot know.
      if (part.toString().equals("..") && Files.isSymbolicLink(resolved)) {
        try {
          resolved = resolved.toRealPath();
        } catch (IOException failure) {
          throw CommandException.unreadable(path.toString(), failure);
        }
      }
      resolved = resolved.resolve(part).normalize();
    }
    return resolved;
  }

  /** The files named, and the .rrd files at any depth of the folders named; each once. */
  static List<Path> recordings(List<String> pathsOrUrls) {
    return pathsOrUrls.stream().flatMap(source -> recordings(source).stream()).distinct().toList();
  }

  private static List<Path> recordings(String source) {
    String local = readable(source);
    if (isUrl(local)) {
      throw new CommandException(
          "'%s' is not a local file or folder. Register it without --copy.".formatted(source));
    }
    Path root = path(local);
    if (Files.isRegularFile(root)) {
      return List.of(root);
    }
    try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> found = tree.filter(Locations::isRecording).sorted().toList();
      if (found.isEmpty()) {
        throw new CommandException("'%s' holds no .rrd files. Check the path.".formatted(root));
      }
      return found;
    } catch (IOException failure) {
      throw CommandException.unreadable(local, failure);
    } catch (UncheckedIOException failure) {
      throw CommandException.unreadable(local, Objects.requireNonNull(failure.getCause()));
    }
  }

  /** A dangling link counts, so that it is reported instead of being left out in silence. */
  private static boolean isRecording(Path path) {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(".rrd")
        && (Files.isRegularFile(path) || Files.notExists(path));
  }

  private static boolean isUrl(String text) {
    return URL.matcher(text).lookingAt();
  }

  private static Path path(String text) {
    // Usually an unset shell variable, which must not come to mean the current folder.
    if (text.isEmpty()) {
      throw new CommandException("A path is empty. Write '.' for the current folder.");
    }
    return absolute(Path.of(text));
  }
}
