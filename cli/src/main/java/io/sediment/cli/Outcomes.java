package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;

/** Reads the outcome of a write. */
final class Outcomes {
  private Outcomes() {}

  /** Returns the outcome, or throws if the request was refused as a whole. */
  static JsonObject accepted(JsonObject outcome) {
    if (outcome.get("error") instanceof JsonObject error) {
      throw new CommandException(Json.text(error, "detail"));
    }
    return outcome;
  }

  /** The sources, each with its error as one sentence. */
  static List<JsonObject> flatSources(JsonObject outcome) {
    List<JsonObject> sources = Json.rows(outcome.deepCopy(), "sources");
    for (JsonObject source : sources) {
      if (source.get("error") instanceof JsonObject error) {
        source.addProperty("error", Json.text(error, "detail"));
      }
    }
    return sources;
  }

  /** A line for each source that failed, which names its file. */
  static List<String> failures(JsonObject outcome) {
    List<String> lines = new ArrayList<>();
    for (JsonObject source : flatSources(outcome)) {
      if (Json.text(source, "status").equals("failed")) {
        String file = Json.text(source, source.has("file") ? "file" : "url");
        String error = Json.text(source, "error");
        lines.add(error.contains(file) ? error : Locations.readable(file) + ": " + error);
      }
    }
    return lines;
  }
}
