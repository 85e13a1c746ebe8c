package io.sediment.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a user's predicate safe to give to Lance. */
final class Predicates {
  /** Lance recurses on the native stack, and a chain of a thousand ends the process. */
  private static final int MAX_TERMS = 250;

  private static final int MAX_CHARS = 4 << 20;

  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<blank>\\s++|--[^\\n]*+)
          |(?<literal>[xX]?+(?:'[^']*+')++|(?<=[,(]\\s{0,8})-?+\\d[\\w.]*+|\\d[\\w.]*+)
          |(?<quoted>(?:"[^"]*+")++)
          |(?<term>`[^`]*+`|[\\p{L}_][\\p{L}\\p{N}_]*+(?!')|(?i:date|timestamp)|[<>=!]++|(?!/\\*)[-+*/%|&^~:.\\[\\]])
          |(?<punctuation>[,()])""",
          Pattern.COMMENTS);

  private static final Pattern QUOTED = Pattern.compile("'[^']*+'|`[^`]*+`");
  private static final Pattern PATTERN_MATCH =
      Pattern.compile("(?i)\\b([ir]?like|similar|starts_with|regexp_\\w+)\\b|~");

  private Predicates() {}

  /**
   * Lance takes {@code "name"} for a string, so that a comparison with it silently holds for all
   * rows or none. It also ignores what follows the predicate, such as a LIMIT.
   */
  static String forLance(String predicate) {
    if (predicate.isBlank()) {
      throw DataException.invalid("The predicate is empty. For every row, write true.");
    }
    var lance = new StringBuilder("(");
    Matcher token = TOKEN.matcher(predicate).useTransparentBounds(true);
    int terms = 0;
    int depth = 0;
    for (int at = 0; at < predicate.length(); at = token.end()) {
      if (!token.region(at, predicate.length()).lookingAt()) {
        throw malformed(predicate, at);
      }
      String text = token.group();
      depth += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
      terms += token.start("term") >= 0 || token.start("quoted") >= 0 ? 1 : 0;
      if (depth < 0 || (token.start("quoted") >= 0 && text.contains("`"))) {
        throw malformed(predicate, at);
      }
      if (terms > MAX_TERMS || at > MAX_CHARS) {
        throw DataException.of(
            ErrorCode.TOO_LARGE,
            "A predicate may have %d names and operators, and %,d characters. Use IN for a list.",
            MAX_TERMS,
            MAX_CHARS);
      }
      if (token.start("quoted") >= 0) {
        lance.append(name(text.substring(1, text.length() - 1).replace("\"\"", "\"")));
      } else if (text.startsWith("'")) {
        lance.append(literal(text.substring(1, text.length() - 1).replace("''", "'")));
      } else {
        lance.append(token.start("blank") >= 0 ? " " : text);
      }
    }
    return lance.append(')').toString();
  }

  /** Given a prefix to match, a bitmap fails, and a BTree misreads its backslashes. */
  static boolean matchesPattern(String filter) {
    return PATTERN_MATCH.matcher(QUOTED.matcher(filter).replaceAll(" ")).find();
  }

  static String name(String column) {
    return "`" + column + "`";
  }

  static String literal(String text) {
    return survivesJni(text)
        ? "'" + text.replace("'", "''") + "'"
        : "arrow_cast(X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "', 'Utf8')";
  }

  /** Lance reads Java's strings as UTF-8, which they are not where they hold a NUL or an emoji. */
  static boolean survivesJni(String text) {
    return text.chars().noneMatch(each -> each == 0 || Character.isSurrogate((char) each));
  }

  private static DataException malformed(String predicate, int at) {
    return DataException.invalid(
            "The predicate is malformed at character %d. Check its quotes and brackets.", at + 1)
        .quoting("It goes on: %s", Ascii.truncate(predicate.substring(at), 60, "…"));
  }
}
