package io.sediment.rows;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Helps with a name that is not known. */
public final class Suggestions {
  private static final int MAX_SUGGESTED = 3;
  private static final int MAX_LISTED = 12;
  private static final int MAX_CHARACTERS = 100;

  private Suggestions() {}

  /** A sentence with a space before it, or nothing if no name is known. */
  public static String nearest(String wanted, Collection<String> known) {
    if (known.isEmpty()) {
      return "";
    }
    record Candidate(String name, int distance) {}
    String folded = fold(wanted);
    int tolerance = Math.min(1 + folded.length() / 4, 4);
    List<String> near =
        known.stream()
            .map(name -> new Candidate(name, distance(folded, fold(name), tolerance)))
            .filter(candidate -> candidate.distance() <= tolerance)
            .sorted(Comparator.comparingInt(Candidate::distance))
            .limit(MAX_SUGGESTED)
            .map(candidate -> quote(candidate.name()))
            .toList();
    if (!near.isEmpty()) {
      return " Did you mean " + String.join(" or ", near) + "?";
    }
    int more = known.size() - MAX_LISTED;
    return known.stream()
        .limit(MAX_LISTED)
        .map(Suggestions::quote)
        .collect(Collectors.joining(", ", " It has: ", more > 0 ? " and " + more + " more." : "."));
  }

  private static String quote(String name) {
    return "'" + Ascii.truncate(name, MAX_CHARACTERS, "...") + "'";
  }

  /** Long names, such as paths, differ at their ends. */
  private static String fold(String name) {
    return name.substring(Math.max(0, name.length() - MAX_CHARACTERS)).toLowerCase(Locale.ROOT);
  }

  /** The edits from one to the other, where a swap is one. Being a part of it is just tolerable. */
  private static int distance(String wanted, String name, int tolerance) {
    int asPart = wanted.length() > 2 && name.contains(wanted) ? tolerance : Integer.MAX_VALUE;
    if (Math.abs(wanted.length() - name.length()) > tolerance) {
      return asPart;
    }
    int[][] edits = new int[wanted.length() + 1][name.length() + 1];
    for (int i = 0; i <= wanted.length(); i++) {
      for (int j = 0; j <= name.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (wanted.charAt(i - 1) == name.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        if (i > 1
            && j > 1
            && wanted.charAt(i - 1) == name.charAt(j - 2)
            && wanted.charAt(i - 2) == name.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return Math.min(asPart, edits[wanted.length()][name.length()]);
  }
}
