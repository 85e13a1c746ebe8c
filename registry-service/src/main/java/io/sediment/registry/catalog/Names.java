package io.sediment.registry.catalog;

import io.sediment.platform.error.CatalogException;
import java.util.regex.Pattern;

/**
 * The rules for what users name. They are applied when deciding, so a new one cannot break replay.
 */
final class Names {
  /** Rerun's clients refuse a whole listing if it has any other name in it. */
  private static final Pattern ENTRY = Pattern.compile("[A-Za-z0-9 _.:\\[\\]-]{1,180}");

  private static final int MAX_SEGMENT_CHARS = 1024;
  private static final int MAX_LAYER_CHARS = 255;

  private Names() {}

  static void checkEntry(String name) {
    if (!ENTRY.matcher(name).matches()) {
      throw CatalogException.invalid(
          "A name needs 1 to 180 ASCII letters, digits, spaces or any of _-.[]: and '%s' is not one.",
          name);
    }
  }

  static void checkSegment(String segment) {
    check("segment id", segment, MAX_SEGMENT_CHARS);
  }

  static void checkLayer(String layer) {
    check("layer name", layer, MAX_LAYER_CHARS);
  }

  private static void check(String what, String text, int maxChars) {
    if (text.isEmpty() || text.length() > maxChars || text.indexOf('\0') >= 0) {
      throw CatalogException.invalid(
          "A %s needs 1 to %d characters, none of them NUL, and '%s' is not one.",
          what, maxChars, text);
    }
  }
}
