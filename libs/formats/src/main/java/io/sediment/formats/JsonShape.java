package io.sediment.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sediment.formats.values.BadValue;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** The type of a new column, or of a part of one, that holds all the JSON values seen so far. */
final class JsonShape {
  private final Supplier<JsonShape> parts;
  private final Guess scalars = new Guess();
  private @Nullable JsonShape item;
  private @Nullable Map<String, JsonShape> members;

  /**
   * @param parts makes the shapes of this one's items and members
   */
  JsonShape(Supplier<JsonShape> parts) {
    this.parts = parts;
  }

  /** Consumes the value that the parser is at. */
  void add(JsonParser json) throws IOException {
    switch (json.currentToken()) {
      case VALUE_NULL -> {}
      case START_ARRAY -> addArray(json);
      case START_OBJECT -> addObject(json);
      case VALUE_STRING -> scalars.addString(json.getText());
      default -> scalars.add(json.getText());
    }
    if ((item == null ? 0 : 1) + (members == null ? 0 : 1) + (scalars.isEmpty() ? 0 : 1) > 1) {
      throw new BadValue("arrays, objects or plain values, but not a mix of them", json.getText());
    }
  }

  Field field(String name) {
    if (item != null) {
      return new Field(
          name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(item.field("item")));
    } else if (members != null && !members.isEmpty()) {
      return new Field(
          name,
          FieldType.nullable(ArrowType.Struct.INSTANCE),
          members.entrySet().stream().map(part -> part.getValue().field(part.getKey())).toList());
    }
    return Field.nullable(name, scalars.type());
  }

  private void addArray(JsonParser json) throws IOException {
    if (item == null) {
      item = parts.get();
    }
    while (json.nextToken() != JsonToken.END_ARRAY) {
      item.add(json);
    }
  }

  private void addObject(JsonParser json) throws IOException {
    if (members == null) {
      members = new LinkedHashMap<>();
    }
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      json.nextToken();
      members.computeIfAbsent(key, unused -> parts.get()).add(json);
    }
  }
}
