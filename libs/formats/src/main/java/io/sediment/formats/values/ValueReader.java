package io.sediment.formats.values;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType.ArrowTypeID;
import org.jspecify.annotations.Nullable;

/**
 * Fills a vector, in the order of its rows, with what {@link ValueWriter} writes. A value that does
 * not fit is a {@link BadValue}, and a row that is passed over is null.
 */
public abstract class ValueReader {
  private final boolean nullable;

  private ValueReader(FieldVector vector) {
    nullable = vector.getField().isNullable();
  }

  public static ValueReader of(FieldVector vector) {
    if (vector instanceof MapVector map) {
      return new Entries(map);
    } else if (vector instanceof ListVector list) {
      return new Items(list, list::startNewValue, list::endValue);
    } else if (vector instanceof LargeListVector list) {
      return new Items(list, row -> Math.toIntExact(list.startNewValue(row)), list::endValue);
    } else if (vector instanceof FixedSizeListVector list) {
      return new Items(list, list::startNewValue, (row, count) -> requireSize(list, count));
    } else if (vector instanceof StructVector struct) {
      return new Members(struct);
    }
    return new Scalar(vector);
  }

  /** Consumes the value that the parser is at. */
  public final void read(int row, JsonParser json) throws IOException {
    if (json.hasToken(JsonToken.VALUE_NULL)) {
      readNull();
    } else {
      readPresent(row, json);
    }
  }

  /** Reads a cell's text: a bare value, or JSON if it is nested. */
  public final void read(int row, @Nullable String cell) {
    if (cell == null) {
      readNull();
    } else {
      readText(row, cell);
    }
  }

  public final void readNull() {
    if (!nullable) {
      throw new BadValue("no nulls", "null");
    }
  }

  abstract void readPresent(int row, JsonParser json) throws IOException;

  void readText(int row, String cell) {
    try (JsonParser json = Json.FACTORY.createParser(cell)) {
      if (json.nextToken() != null) {
        read(row, json);
        if (json.nextToken() == null) {
          return;
        }
      }
      throw new BadValue("one JSON value", cell);
    } catch (JsonProcessingException malformed) {
      throw new BadValue("JSON", cell);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static void require(JsonToken start, String wanted, JsonParser json) throws IOException {
    if (!json.hasToken(start)) {
      throw new BadValue(wanted, Json.textOf(json));
    }
  }

  private static void requireSize(FixedSizeListVector list, int count) {
    if (count != list.getListSize()) {
      throw new BadValue("lists of length " + list.getListSize(), "a list of length " + count);
    }
  }

  private static final class Scalar extends ValueReader {
    private final ScalarParser parser;
    private final boolean text;

    Scalar(FieldVector vector) {
      super(vector);
      parser = ScalarParser.of(vector);
      ArrowTypeID type = vector.getField().getType().getTypeID();
      text = type == ArrowTypeID.Utf8 || type == ArrowTypeID.LargeUtf8;
    }

    @Override
    void readPresent(int row, JsonParser json) throws IOException {
      if (!json.currentToken().isStructStart()) {
        parser.parse(row, json.getText());
      } else if (text) {
        parser.parse(row, Json.textOf(json));
      } else {
        throw new BadValue(parser.wanted(), Json.textOf(json));
      }
    }

    @Override
    void readText(int row, String cell) {
      parser.parse(row, cell);
    }
  }

  private static final class Items extends ValueReader {
    interface End {
      void accept(int row, int count);
    }

    private final ValueReader item;
    private final IntUnaryOperator start;
    private final End end;

    Items(FieldVector list, IntUnaryOperator start, End end) {
      super(list);
      this.item = of(list.getChildrenFromFields().get(0));
      this.start = start;
      this.end = end;
    }

    @Override
    void readPresent(int row, JsonParser json) throws IOException {
      require(JsonToken.START_ARRAY, "a JSON array", json);
      int first = start.applyAsInt(row);
      int count = 0;
      while (json.nextToken() != JsonToken.END_ARRAY) {
        item.read(first + count++, json);
      }
      end.accept(row, count);
    }
  }

  private static final class Members extends ValueReader {
    private final StructVector struct;
    private final Map<String, ValueReader> members = new LinkedHashMap<>();
    private final List<FieldVector> required;

    Members(StructVector struct) {
      super(struct);
      this.struct = struct;
      List<FieldVector> children = struct.getChildrenFromFields();
      children.forEach(child -> members.put(child.getName(), of(child)));
      required = children.stream().filter(child -> !child.getField().isNullable()).toList();
    }

    @Override
    void readPresent(int row, JsonParser json) throws IOException {
      require(JsonToken.START_OBJECT, "a JSON object", json);
      struct.setIndexDefined(row);
      int missing = required.size();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        ValueReader member = members.get(name);
        if (member == null) {
          throw new BadValue("only the keys " + members.keySet(), name);
        }
        json.nextToken();
        member.read(row, json);
        missing -= member.nullable ? 0 : 1;
      }
      if (missing > 0) {
        throw new BadValue(
            "objects with all of " + required.stream().map(FieldVector::getName).toList(),
            "an object with fewer");
      }
    }
  }

  private static final class Entries extends ValueReader {
    private final MapVector map;
    private final StructVector entry;
    private final ValueReader key;
    private final ValueReader value;

    Entries(MapVector map) {
      super(map);
      this.map = map;
      entry = (StructVector) map.getDataVector();
      key = of(entry.getChildrenFromFields().get(0));
      value = of(entry.getChildrenFromFields().get(1));
    }

    @Override
    void readPresent(int row, JsonParser json) throws IOException {
      require(JsonToken.START_OBJECT, "a JSON object", json);
      int first = map.startNewValue(row);
      int next = first;
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        entry.setIndexDefined(next);
        key.read(next, name);
        json.nextToken();
        value.read(next++, json);
      }
      map.endValue(row, next - first);
    }
  }
}
