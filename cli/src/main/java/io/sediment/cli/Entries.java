package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** How entries are shown. */
final class Entries {
  static final List<Column> COLUMNS =
      List.of(
          Column.text("name"),
          Column.text("kind"),
          Column.number("version"),
          Column.number("segments"),
          Column.number("layers"),
          Column.size("size_bytes"),
          Column.time("created_at"),
          Column.time("updated_at"),
          Column.text("id"));

  private Entries() {}

  /** Sorts entries into a tree: a row for each folder, and under it the names' last parts. */
  static List<JsonObject> inFolders(List<JsonObject> entries) {
    List<JsonObject> rows = new ArrayList<>();
    String[] open = {};
    for (JsonObject entry :
        entries.stream().sorted(Comparator.comparing(Entries::parts, Arrays::compare)).toList()) {
      String[] parts = parts(entry);
      String[] folders = Arrays.copyOf(parts, parts.length - 1);
      int shared = Arrays.mismatch(open, folders);
      for (int depth = shared; depth >= 0 && depth < folders.length; depth++) {
        rows.add(named(new JsonObject(), depth, folders[depth] + "/"));
      }
      rows.add(named(entry.deepCopy(), folders.length, parts[folders.length]));
      open = folders;
    }
    return rows;
  }

  private static String[] parts(JsonObject entry) {
    String name = Json.text(entry, "name");
    String[] parts = name.split("\\.", -1);
    // A blank part would be an invisible row, so such a name stays whole.
    return Arrays.stream(parts).anyMatch(String::isBlank) ? new String[] {name} : parts;
  }

  private static JsonObject named(JsonObject row, int depth, String name) {
    row.addProperty("name", "  ".repeat(depth) + name);
    return row;
  }
}
