package io.sediment.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run one SELECT over tables and datasets.")
final class SqlCommand implements Runnable {
  private static final Pattern NAMED = Pattern.compile("([A-Za-z_]\\w*)=(.*)", Pattern.DOTALL);

  @Parameters(paramLabel = "QUERY", description = "The query, or - to read it from standard input.")
  String query = "";

  @Option(
      names = "--param",
      paramLabel = "[NAME=]VALUE",
      description = "The value of the next ?, or of $NAME: JSON, or else text. Repeatable.")
  List<String> parameters = new ArrayList<>();

  @Mixin RowOptions rows = new RowOptions();

  private final Terminal terminal;

  SqlCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    JsonObject question = new JsonObject();
    question.addProperty("query", query.equals("-") ? standardInput() : query);
    question.add("parameters", parameters());
    Api api = rows.api();
    rows.print(api, api.url("sql").newBuilder(), question, terminal);
  }

  private static String standardInput() {
    try {
      return new String(System.in.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw CommandException.unreadable("standard input", failure);
    }
  }

  private JsonElement parameters() {
    JsonArray positional = new JsonArray();
    JsonObject named = new JsonObject();
    for (String parameter : parameters) {
      Matcher pair = NAMED.matcher(parameter);
      if (pair.matches()) {
        named.add(pair.group(1), value(pair.group(2)));
      } else {
        positional.add(value(parameter));
      }
    }
    if (!named.isEmpty() && !positional.isEmpty()) {
      throw new CommandException(
          "Name every --param or none. Put a value that holds '=' in double quotes.");
    }
    return named.isEmpty() ? positional : named;
  }

  private static JsonElement value(String text) {
    try {
      JsonElement json =
          new GsonBuilder()
              .setStrictness(Strictness.STRICT)
              .create()
              .fromJson(text, JsonElement.class);
      return text.isBlank() ? new JsonPrimitive(text) : json;
    } catch (JsonParseException notJson) {
      return new JsonPrimitive(text);
    }
  }
}
