package io.sediment.rrd;

import com.google.common.base.Ascii;

/** Orders text as Rerun does: "a2" before "a10", and "A" before "a" before "B". */
final class NaturalOrder {
  private NaturalOrder() {}

  static int compare(String left, String right) {
    int position = 0;
    while (position < left.length() && position < right.length()) {
      int leftEnd = endOfNumber(left, position);
      int rightEnd = endOfNumber(right, position);
      int order =
          leftEnd > position && rightEnd > position
              ? compareNumbers(
                  left.substring(position, leftEnd), right.substring(position, rightEnd))
              : compareCharacters(left.charAt(position), right.charAt(position));
      if (order != 0) {
        return order;
      }
      position = Math.max(leftEnd, position + 1);
    }
    return Integer.compare(left.length(), right.length());
  }

  private static int endOfNumber(String text, int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }

  /** A leading zero makes the digits compare like those of a fraction. */
  private static int compareNumbers(String left, String right) {
    boolean byDigits =
        left.length() == right.length() || left.startsWith("0") || right.startsWith("0");
    return byDigits ? left.compareTo(right) : Integer.compare(left.length(), right.length());
  }

  private static int compareCharacters(char left, char right) {
    int order = Character.compare(Ascii.toLowerCase(left), Ascii.toLowerCase(right));
    return order != 0 ? order : Character.compare(left, right);
  }
}
