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
          Column.text("id"),
          Column.number("rows"));

  private static final List<String> READABLE_ORDER =
      List.of(
          "name",
          "kind",
          "version",
          "segments",
          "layers",
          "rows",
          "size_bytes",
          "created_at",
          "updated_at",
          "id");

  private Entries() {}

  static boolean isTable(JsonObject entry) {
    return Json.text(entry, "kind").equals("table");
  }

  /** The entry without the counts that its kind does not have. */
  static JsonObject forPeople(JsonObject entry) {
    JsonObject shown = entry.deepCopy();
    (isTable(entry) ? List.of("segments", "layers") : List.of("rows")).forEach(shown::remove);
    return shown;
  }

  /** The columns that any of the entries has, with the counts side by side. */
  static List<Column> columnsOf(List<JsonObject> entries) {
    return COLUMNS.stream()
        .filter(column -> entries.stream().anyMatch(entry -> entry.has(column.key())))
        .sorted(Comparator.comparing(column -> READABLE_ORDER.indexOf(column.key())))
        .toList();
  }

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
