package io.sediment.cli;

import com.google.gson.JsonObject;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * One field of a reply, as a column. CSV has the field as it is, and a table has it made readable.
 *
 * @param key the field's name, which is also its CSV heading
 */
record Column(String key, String heading, boolean numeric, UnaryOperator<String> readable) {
  static Column text(String key) {
    return new Column(key, heading(key), false, value -> value);
  }

  static Column number(String key) {
    return new Column(key, heading(key), true, value -> value);
  }

  static Column flag(String key) {
    return new Column(key, heading(key), false, value -> Boolean.parseBoolean(value) ? "yes" : "");
  }

  static Column size(String key) {
    return new Column(
        key,
        heading(key.replaceFirst("_bytes|bytes_", "")),
        true,
        value -> Text.size(Long.parseLong(value)));
  }

  static Column time(String key) {
    return new Column(key, heading(key.replace("_at", "")), false, Column::localTime);
  }

  private static String heading(String key) {
    return key.replace('_', ' ').toUpperCase(Locale.ROOT);
  }

  private static String localTime(String rfc3339) {
    return OffsetDateTime.parse(rfc3339)
        .atZoneSameInstant(ZoneId.systemDefault())
        .format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT));
  }

  String cell(JsonObject row) {
    String value = Json.text(row, key);
    return value.isEmpty() ? "" : Text.printable(readable.apply(value));
  }
}
