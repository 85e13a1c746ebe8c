package io.sediment.rrd;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The path of an entity. Two spellings of the same parts are equal. */
public final class EntityPath implements Comparable<EntityPath> {
  public static final String PROPERTIES = "/__properties";

  private static final Pattern CODE_POINT = Pattern.compile("u\\{(\\p{XDigit}{4,6})}");
  private static final Comparator<Iterable<String>> ORDER =
      Comparators.lexicographical(
          Comparator.comparing((String part) -> part.startsWith("__"))
              .thenComparing(NaturalOrder::compare));
  private static final LoadingCache<String, EntityPath> PARSED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(4 << 20)
          .weigher((String text, EntityPath path) -> 64 + text.length())
          .build(text -> new EntityPath(split(text)));

  private final List<String> parts;
  private final String canonical;

  private EntityPath(List<String> parts) {
    this.parts = parts;
    this.canonical =
        parts.stream().map(EntityPath::escape).collect(Collectors.joining("/", "/", ""));
  }

  /** Accepts any text: empty parts are dropped, and a needless escape stands for its character. */
  public static EntityPath parse(String text) {
    return PARSED.get(text);
  }

  /** Whether this is {@code /__properties} or lies below it. */
  public boolean isProperty() {
    return canonical.equals(PROPERTIES) || canonical.startsWith(PROPERTIES + "/");
  }

  /** Null for the root. */
  public @Nullable EntityPath parent() {
    return parts.isEmpty() ? null : new EntityPath(parts.subList(0, parts.size() - 1));
  }

  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    int position = 0;
    while (position < text.length()) {
      char next = text.charAt(position++);
      if (next == '\\' && position < text.length()) {
        position = unescape(text, position, part);
      } else if (next != '/') {
        part.append(next);
      } else if (!part.isEmpty()) {
        parts.add(part.toString());
        part.setLength(0);
      }
    }
    if (!part.isEmpty()) {
      parts.add(part.toString());
    }
    return List.copyOf(parts);
  }

  /** Appends the character whose escape starts after a backslash, and returns where it ends. */
  private static int unescape(String text, int position, StringBuilder part) {
    Matcher digits = CODE_POINT.matcher(text).region(position, text.length());
    if (digits.lookingAt()) {
      int codePoint = Integer.parseInt(digits.group(1), 16);
      if (Character.isValidCodePoint(codePoint)
          && Character.getType(codePoint) != Character.SURROGATE) {
        part.appendCodePoint(codePoint);
        return digits.end();
      }
    }
    switch (text.charAt(position)) {
      case 'n' -> part.append('\n');
      case 'r' -> part.append('\r');
      case 't' -> part.append('\t');
      case 'u' -> part.append("\\u");
      default -> part.append(text.charAt(position));
    }
    return position + 1;
  }

  private static String escape(String part) {
    StringBuilder text = new StringBuilder();
    for (int codePoint : part.codePoints().toArray()) {
      int control = "\n\r\t".indexOf(codePoint);
      if (standsForItself(codePoint)) {
        text.appendCodePoint(codePoint);
      } else if (control >= 0) {
        text.append('\\').append("nrt".charAt(control));
      } else if (codePoint >= ' ' && codePoint <= '~') {
        text.append('\\').appendCodePoint(codePoint);
      } else {
        text.append("\\u{%04X}".formatted(codePoint));
      }
    }
    return text.toString();
  }

  private static boolean standsForItself(int codePoint) {
    return Character.isAlphabetic(codePoint)
        || Character.isDigit(codePoint)
        || Character.getType(codePoint) == Character.OTHER_NUMBER
        || "_-.".indexOf(codePoint) >= 0;
  }

  /** Part by part in natural order, with the reserved parts, which start with "__", last. */
  @Override
  public int compareTo(EntityPath other) {
    return ORDER.compare(parts, other.parts);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EntityPath path && canonical.equals(path.canonical);
  }

  @Override
  public int hashCode() {
    return canonical.hashCode();
  }

  @Override
  public String toString() {
    return canonical;
  }
}
