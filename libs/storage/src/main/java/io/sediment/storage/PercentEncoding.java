package io.sediment.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * Escapes in URL paths. It works on bytes, so a file name that is not UTF-8 survives, and it is
 * lenient in a way that libraries are not: a {@code %} that starts no escape stands for itself.
 */
final class PercentEncoding {
  /** What Rust's url crate escapes in a file path, so that our URLs equal those of Rerun. */
  static final PercentEncoding CANONICAL = new PercentEncoding("\"#%<>?\\`{}");

  /** What {@link java.net.URI} needs escaped. */
  static final PercentEncoding STRICT = new PercentEncoding("\"#%<>?\\`{}[]^|");

  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final boolean[] plain = new boolean[128];

  private PercentEncoding(String reserved) {
    Arrays.fill(plain, '!', '~' + 1, true);
    reserved.chars().forEach(character -> plain[character] = false);
  }

  /** Encodes text in which every character stands for itself. */
  String encode(String text) {
    return isPlain(text) ? text : encode(text.getBytes(UTF_8));
  }

  /** Encodes text that may be encoded already, wholly or in part. */
  String recode(String text) {
    return isPlain(text) ? text : encode(decodeBytes(text));
  }

  static String decode(String text) {
    return text.indexOf('%') < 0 ? text : new String(decodeBytes(text), UTF_8);
  }

  private boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      if (character >= plain.length || !plain[character]) {
        return false;
      }
    }
    return true;
  }

  private String encode(byte[] bytes) {
    var text = new StringBuilder(bytes.length + 16);
    for (byte value : bytes) {
      if (value >= 0 && plain[value]) {
        text.append((char) value);
      } else {
        text.append('%').append(HEX.toHighHexDigit(value)).append(HEX.toLowHexDigit(value));
      }
    }
    return text.toString();
  }

  private static byte[] decodeBytes(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int length = 0;
    int next = 0;
    while (next < bytes.length) {
      byte value = bytes[next++];
      if (value == '%'
          && next + 1 < bytes.length
          && HexFormat.isHexDigit(bytes[next])
          && HexFormat.isHexDigit(bytes[next + 1])) {
        value =
            (byte)
                (HexFormat.fromHexDigit(bytes[next]) << 4
                    | HexFormat.fromHexDigit(bytes[next + 1]));
        next += 2;
      }
      bytes[length++] = value;
    }
    return Arrays.copyOf(bytes, length);
  }
}
