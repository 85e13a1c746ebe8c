package io.sediment.rows;

import static io.sediment.rows.Model.INT32;
import static io.sediment.rows.Model.column;
import static io.sediment.rows.Model.field;
import static io.sediment.rows.Model.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StreamsTest {
  private final BufferAllocator memory = new RootAllocator();

  @AfterEach
  void freesAllMemory() {
    memory.close();
  }

  @Test
  void concatenatesWithOnePartOpenAtATime() {
    Schema schema = schema(field("a", INT32));
    List<String> events = new ArrayList<>();
    Function<Integer, Supplier<Rows>> part =
        i ->
            () -> {
              events.add("open " + i);
              return Streams.onClose(
                  Encoder.rows(schema, column("a", i), memory), () -> events.add("close " + i));
            };
    Rows rows = Streams.concat(schema, Stream.of(1, 2).map(part).iterator());
    assertThat(events).isEmpty();
    assertThat(Model.drain(rows)).isEqualTo(Model.expected(column("a", 1, 2)));
    assertThat(events).containsExactly("open 1", "close 1", "open 2", "close 2");
  }

  @Test
  void selectsColumnsByName() {
    Schema schema = schema(field("a", INT32), field("b", INT32));
    List<Object> rows = List.of(Map.of("a", 1, "b", 2));
    assertThat(Model.drain(Streams.select(Encoder.rows(schema, rows, memory), List.of("b"))))
        .isEqualTo(Model.expected(column("b", 2)));
    assertThatThrownBy(() -> Streams.select(Encoder.rows(schema, rows, memory), List.of("speed")))
        .hasMessage("There is no column 'speed'. It has: 'a', 'b'.");
  }

  @Test
  void decodesAReadersDictionariesAndViews() {
    var encoding = new DictionaryEncoding(4, false, new ArrowType.Int(8, true));
    Field word = new Field("item", new FieldType(true, new ArrowType.Utf8(), encoding), List.of());
    Schema schema =
        schema(field("words", new ArrowType.List(), word), field("view", new ArrowType.Utf8View()));
    List<Object> rows =
        List.of(Map.of("words", Arrays.asList("x", null, "y", "x"), "view", "longer than twelve"));
    var stream = new ByteArrayInputStream(Encoder.stream(schema, List.of(rows), new Random(3)));
    try (ArrowArrayStream exported = ArrowArrayStream.allocateNew(memory)) {
      Data.exportArrayStream(memory, new ArrowStreamReader(stream, memory), exported);
      assertThat(Model.drain(Streams.of(Data.importArrayStream(memory, exported))))
          .isEqualTo(Model.expected(rows));
    }
  }

  @Test
  void suggestsNearNamesOrListsAFew() {
    List<String> known = List.of("speed", "/robot/arm:torque", "time");
    assertThat(Suggestions.nearest("Sepde", known)).isEqualTo(" Did you mean 'speed'?");
    assertThat(Suggestions.nearest("torque", known)).contains("'/robot/arm:torque'?");
    assertThat(Suggestions.nearest("zzz", Collections.nCopies(100, "a"))).endsWith("and 88 more.");
  }
}
