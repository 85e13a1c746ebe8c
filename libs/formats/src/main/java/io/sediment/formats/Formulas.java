package io.sediment.formats;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running a cell: one that could be a formula gets a leading apostrophe.
 * So does one that would look guarded already, which lets the guard be taken off exactly.
 */
final class Formulas {
  private static final Pattern RISKY = Pattern.compile("'*+(\\s*+[=+@-]|[\t\r])");
  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d++(\\.\\d++)?(E-?\\d++)?");

  private Formulas() {}

  static String guard(String cell) {
    return needsGuard(cell) ? "'" + cell : cell;
  }

  static String unguard(String cell) {
    return cell.startsWith("'") && needsGuard(cell.substring(1)) ? cell.substring(1) : cell;
  }

  private static boolean needsGuard(String cell) {
    return !cell.isEmpty()
        && !Character.isLetterOrDigit(cell.charAt(0))
        && !NEGATIVE_NUMBER.matcher(cell).matches()
        && RISKY.matcher(cell).lookingAt();
  }
}
