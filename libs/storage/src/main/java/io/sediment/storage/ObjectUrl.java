package io.sediment.storage;

import static io.sediment.storage.PercentEncoding.CANONICAL;
import static io.sediment.storage.PercentEncoding.STRICT;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.sediment.storage.StorageException.Kind;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The address of an object or a prefix: {@code file:///path} or {@code s3://bucket/key}. All
 * spellings of one address are equal and print alike, with no trailing slash.
 */
public final class ObjectUrl implements Comparable<ObjectUrl> {
  /** The longest path that Linux takes, with every byte of it percent-encoded. */
  private static final int MAX_CHARS = 16_384;

  private static final String FILE = "file://";
  private static final String S3 = "s3://";
  private static final String FORMS = "Use file:///absolute/path or s3://bucket/key.";
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*");
  private static final Pattern SECRET_QUERY =
      Pattern.compile(
          "(?i)[?&](x-(amz|goog)-)?(signature|credential|security-token|awsaccesskeyid|sig)=");
  private static final CharMatcher BUCKET =
      CharMatcher.anyOf("abcdefghijklmnopqrstuvwxyz0123456789.-").precomputed();
  private static final CharMatcher SLASH = CharMatcher.is('/');

  private final String text;
  private final int pathStart;

  /** The path is encoded, and is empty or starts with a slash. */
  private ObjectUrl(String origin, String path) {
    boolean local = origin.equals(FILE);
    if (path.contains("%00")) {
      throw invalid("%s%s contains a NUL character, which no name can.".formatted(origin, path));
    }
    if (!local && hasDotPart(path)) {
      throw invalid(
          "%s%s has a '.' or '..' part, which S3 cannot address.".formatted(origin, path));
    }
    this.text = origin + (local ? normalize(path) : SLASH.trimTrailingFrom(path));
    this.pathStart = origin.length();
  }

  /**
   * Reads a URL, whose path may be raw or percent-encoded and includes any {@code ?} and {@code #}.
   * Fails with {@code NOT_FOUND} for an unknown scheme, as Rerun's server does, or {@code INVALID}.
   */
  public static ObjectUrl parse(String url) {
    if (url.length() > MAX_CHARS) {
      throw invalid("A URL may have %,d characters at most.".formatted(MAX_CHARS));
    }
    int query = url.indexOf('?');
    if (query >= 0 && SECRET_QUERY.matcher(url).find(query)) {
      throw holdsCredentials();
    }
    int colon = url.indexOf(':');
    if (colon < 0) {
      throw invalid("'%s' is not a URL. %s".formatted(url, FORMS));
    }
    int pathStart = colon + 1;
    String authority = "";
    if (url.startsWith("//", pathStart)) {
      int slash = url.indexOf('/', pathStart + 2);
      pathStart = slash < 0 ? url.length() : slash;
      authority = url.substring(colon + 3, pathStart);
    }
    // A secret key may contain a slash, which puts its '@' beyond the authority.
    boolean mayHoldPassword = authority.contains(":") || !url.startsWith("/", colon + 1);
    if (authority.contains("@") || (mayHoldPassword && url.contains("@"))) {
      throw holdsCredentials();
    }
    String origin = origin(url, url.substring(0, colon), authority);
    if (origin.equals(FILE) && !url.startsWith("/", pathStart)) {
      throw invalid("'%s' has no absolute path. %s".formatted(url, FORMS));
    }
    return new ObjectUrl(origin, CANONICAL.recode(url.substring(pathStart)));
  }

  /** The URL of a path, which is taken from the working directory if it is relative. */
  public static ObjectUrl of(Path path) {
    String name = path.toAbsolutePath().toString();
    // Only a Path's URI holds its exact bytes whatever the locale, but making one costs a stat.
    return new ObjectUrl(
        FILE,
        CharMatcher.ascii().matchesAllOf(name)
            ? CANONICAL.encode(name)
            : CANONICAL.recode(path.toUri().getRawPath()));
  }

  /** Appends a key, which is plain text. Fails with {@code INVALID} if it has a dot part. */
  public ObjectUrl resolve(String relativeKey) {
    String suffix = "/" + CANONICAL.encode(relativeKey);
    if (hasDotPart(suffix)) {
      throw invalid("The key '%s' under %s has a '.' or '..' part.".formatted(relativeKey, this));
    }
    return new ObjectUrl(text.substring(0, pathStart), text.substring(pathStart) + suffix);
  }

  /** The key that {@link #resolve} needs to get here from the root: "" for the root itself. */
  public Optional<String> keyUnder(ObjectUrl root) {
    if (equals(root)) {
      return Optional.of("");
    }
    String prefix = root.text.endsWith("/") ? root.text : root.text + "/";
    return text.startsWith(prefix)
        ? Optional.of(PercentEncoding.decode(text.substring(prefix.length())))
        : Optional.empty();
  }

  /** The last part of the path, decoded; empty for a bucket or the root folder. */
  public String name() {
    return PercentEncoding.decode(text.substring(Math.max(pathStart, text.lastIndexOf('/') + 1)));
  }

  public boolean isRemote() {
    return text.startsWith(S3);
  }

  public Optional<String> bucket() {
    return isRemote() ? Optional.of(text.substring(S3.length(), pathStart)) : Optional.empty();
  }

  /** The decoded absolute path of a file, or the key in a bucket, which has no leading slash. */
  public String path() {
    int start = isRemote() ? Math.min(pathStart + 1, text.length()) : pathStart;
    return PercentEncoding.decode(text.substring(start));
  }

  Path toFile() {
    String path = text.substring(pathStart);
    return path.contains("%") ? Path.of(URI.create(FILE + STRICT.recode(path))) : Path.of(path);
  }

  @Override
  public int compareTo(ObjectUrl other) {
    return text.compareTo(other.text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectUrl url && text.equals(url.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }

  static boolean hasDotPart(String path) {
    return path.contains("/.")
        && (path.contains("/./")
            || path.contains("/../")
            || path.endsWith("/.")
            || path.endsWith("/.."));
  }

  private static String origin(String url, String scheme, String authority) {
    if (scheme.equalsIgnoreCase("file")) {
      if (!authority.isEmpty() && !authority.equalsIgnoreCase("localhost")) {
        throw invalid(
            "'%s' names the host '%s', but a file URL is local. %s"
                .formatted(url, authority, FORMS));
      }
      return FILE;
    }
    if (scheme.equalsIgnoreCase("s3")) {
      if (authority.isEmpty() || !BUCKET.matchesAllOf(authority)) {
        throw invalid(
            "'%s' names no bucket of lowercase letters, digits, dots and hyphens. %s"
                .formatted(url, FORMS));
      }
      return S3 + authority;
    }
    if (!SCHEME.matcher(scheme).matches()) {
      throw invalid("'%s' is not a URL. %s".formatted(url, FORMS));
    }
    String withoutQuery = Splitter.on('?').split(url).iterator().next();
    throw new StorageException(
        Kind.NOT_FOUND,
        "Nothing can be read at %s: the scheme '%s' is not served. %s"
            .formatted(withoutQuery, scheme, FORMS));
  }

  private static String normalize(String path) {
    if (!path.endsWith("/") && !path.contains("//") && !hasDotPart(path)) {
      return path;
    }
    var parts = new ArrayDeque<String>();
    for (String part : Splitter.on('/').omitEmptyStrings().split(path)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.equals(".")) {
        parts.add(part);
      }
    }
    return "/" + String.join("/", parts);
  }

  private static StorageException holdsCredentials() {
    return invalid(
        "The URL holds a user, a password or a signature, which would be kept in the log for good."
            + " Give the server its own credentials, and leave them out of the URL.");
  }

  private static StorageException invalid(String message) {
    return new StorageException(Kind.INVALID, message);
  }
}
