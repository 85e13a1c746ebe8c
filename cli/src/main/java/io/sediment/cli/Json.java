package io.sediment.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Collection;
import java.util.List;

/** Access to replies, which stay trees so that {@code --format json} prints all that they hold. */
final class Json {
  private Json() {}

  /** A field as text; empty if it is null or absent. */
  static String text(JsonObject object, String key) {
    JsonElement value = object.get(key);
    if (value == null || value.isJsonNull()) {
      return "";
    }
    return value.isJsonPrimitive() ? value.getAsString() : value.toString();
  }

  static long number(JsonObject object, String key) {
    return Long.parseLong(text(object, key));
  }

  static boolean flag(JsonObject object, String key) {
    return Boolean.parseBoolean(text(object, key));
  }

  static List<JsonObject> rows(JsonObject object, String key) {
    if (!(object.get(key) instanceof JsonArray rows)) {
      throw new CommandException(
          "The server's reply has no '%s'. Check that --url names a Sediment server."
              .formatted(key));
    }
    return rows.asList().stream().map(JsonElement::getAsJsonObject).toList();
  }

  static JsonArray array(Collection<String> values) {
    JsonArray array = new JsonArray();
    values.forEach(array::add);
    return array;
  }
}
