package io.sediment.formats;

import com.google.common.base.CharMatcher;
import io.sediment.formats.values.Times;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two ways in which spreadsheets write numbers and dates. */
enum Convention {
  /** 1,234.5 and 1/31/2024. */
  AMERICAN(
      "-?(\\d*|[1-9]\\d{0,2}(,\\d{3})+)(\\.\\d+)?([eE][-+]?\\d+)?",
      '.', "(?<m>\\d\\d?)[/-](?<d>\\d\\d?)[/-](?<y>\\d{4})"),
  /** 1.234,5 and 31/01/2024 or 31.01.2024. */
  EUROPEAN(
      "-?(\\d*|[1-9]\\d{0,2}([.\u00a0\u202f]\\d{3})+)(,\\d+)?([eE][-+]?\\d+)?",
      ',', "(?<d>\\d\\d?)[./-](?<m>\\d\\d?)[./-](?<y>\\d{4})");

  private static final int MAX_LENGTH = 64;
  private static final char TYPOGRAPHIC_MINUS = '−';
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final CharMatcher NOT_DIGITS = DIGITS.negate();
  private static final CharMatcher GROUPING = CharMatcher.anyOf(",.\u00a0\u202f");

  private final Pattern number;
  private final char point;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<Pattern> dates;

  Convention(String number, char point, String date) {
    this.number = Pattern.compile(number);
    this.point = point;
    String time = "( (?<time>\\d.*))?";
    dates =
        List.of(
            Pattern.compile(date + time),
            Pattern.compile("(?<y>\\d{4})[/-](?<m>\\d\\d?)[/-](?<d>\\d\\d?)" + time),
            Pattern.compile("(?<d>\\d\\d?)[ -](?<m>[A-Za-z]{3})[ -](?<y>\\d{4})" + time));
  }

  Convention other() {
    return this == AMERICAN ? EUROPEAN : AMERICAN;
  }

  /** The cell as programs write it, or else as it is. */
  String normalize(String cell) {
    String plain = read(cell);
    return plain == null ? cell : plain;
  }

  /** The cell as programs write it. Null unless it is a number or a date of this convention. */
  @Nullable String read(String cell) {
    if (isPlain(cell)) {
      return cell;
    } else if (cell.length() > MAX_LENGTH || Character.isLetter(cell.charAt(0))) {
      return null;
    } else if (cell.charAt(0) == TYPOGRAPHIC_MINUS) {
      return read("-" + cell.substring(1));
    } else if (number.matcher(cell).matches()) {
      int whole = cell.indexOf(point);
      return whole < 0
          ? GROUPING.removeFrom(cell)
          : GROUPING.removeFrom(cell.substring(0, whole)) + "." + cell.substring(whole + 1);
    }
    for (Pattern pattern : dates) {
      Matcher date = pattern.matcher(cell);
      if (date.matches()) {
        return iso(date);
      }
    }
    return null;
  }

  /** A quick test for most of the numbers and dates that need no change. */
  private boolean isPlain(String cell) {
    int mark = NOT_DIGITS.indexIn(cell, cell.charAt(0) == '-' ? 1 : 0);
    if (mark < 0) {
      return true;
    }
    int next = NOT_DIGITS.indexIn(cell, mark + 1);
    return cell.charAt(mark) == '.'
        ? this == AMERICAN && next < 0
        : cell.charAt(mark) == '-'
            && mark == "yyyy".length()
            && next == "yyyy-mm".length()
            && cell.length() >= "yyyy-mm-dd".length();
  }

  private static @Nullable String iso(Matcher date) {
    String name = date.group("m");
    int month =
        DIGITS.matchesAllOf(name)
            ? Integer.parseInt(name)
            : MONTHS.indexOf(name.toLowerCase(Locale.ROOT)) + 1;
    if (month < 1 || month > MONTHS.size()) {
      return null;
    }
    String time = date.group("time");
    return String.join(
            "-", date.group("y"), twoDigits(Integer.toString(month)), twoDigits(date.group("d")))
        + (time == null ? "" : " " + Times.withTwoDigitHour(time));
  }

  private static String twoDigits(String number) {
    return number.length() == 1 ? "0" + number : number;
  }
}
