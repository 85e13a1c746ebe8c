package io.sediment.rows;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

/** Random nested rows keep their values through each operation, which frees all its memory. */
class RandomRowsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 300);

  private record Sample(
      Random random,
      Schema schema,
      List<Object> expected,
      ByteString stream,
      BufferAllocator memory) {
    Rows open() {
      return ArrowStreams.read(stream.newInput(), memory);
    }
  }

  @Test
  void readsEveryLayout() {
    check(
        sample -> {
          Rows rows = sample.open();
          assertThat(rows.schema()).isEqualTo(Conform.plain(sample.schema()));
          assertThat(Model.drain(rows)).isEqualTo(sample.expected());
        });
  }

  @Test
  void writesWhatArrowReads() {
    check(
        sample -> {
          var bytes = new ByteArrayOutputStream();
          try (Rows rows = Streams.rebatch(sample.open(), 200, sample.memory())) {
            ArrowStreams.write(rows, bytes);
          }
          var written = new ByteArrayInputStream(bytes.toByteArray());
          assertThat(Model.drain(Streams.of(new ArrowStreamReader(written, sample.memory()))))
              .isEqualTo(sample.expected());
          written.reset();
          assertThat(Model.drain(ArrowStreams.read(written, sample.memory())))
              .isEqualTo(sample.expected());
        });
  }

  @Test
  void passesThroughTheCInterface() {
    check(
        sample -> {
          BufferAllocator memory = sample.memory();
          try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(memory)) {
            Data.exportArrayStream(memory, Streams.asReader(sample.open(), memory), stream);
            Rows imported = Streams.of(Data.importArrayStream(memory, stream));
            assertThat(Model.drain(Streams.rebatch(imported, 200, memory)))
                .isEqualTo(sample.expected());
          }
        });
  }

  @Test
  void cutsBatchesToASize() {
    check(
        sample -> {
          long maxBytes = sample.random().nextInt(600);
          List<Object> all = new ArrayList<>();
          try (Rows rows = Streams.rebatch(sample.open(), maxBytes, sample.memory())) {
            for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
              assertThat(batch.getRowCount() == 1 || Sizes.bytes(batch) <= maxBytes).isTrue();
              all.addAll(Model.read(batch));
            }
          }
          assertThat(all).isEqualTo(sample.expected());
        });
  }

  @Test
  void gathersRuns() {
    check(
        sample -> {
          try (Rows rows = sample.open();
              RowBuffer buffer = new RowBuffer(rows.schema(), sample.memory())) {
            for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
              List<Object> source = Model.read(batch);
              List<Object> expected = new ArrayList<>();
              for (int runs = sample.random().nextInt(6); runs > 0; runs--) {
                int start = sample.random().nextInt(source.size());
                int count = sample.random().nextInt(source.size() - start + 1);
                buffer.append(batch, start, count);
                expected.addAll(source.subList(start, start + count));
              }
              assertThat(buffer.size()).isEqualTo(expected.size());
              assertThat(Model.drain(Streams.of(buffer.finish()))).isEqualTo(expected);
            }
          }
        });
  }

  @Test
  void conformsToAWiderSchema() {
    check(
        sample -> {
          Schema target = new Schema(wider(Conform.plain(sample.schema()).getFields(), sample));
          Rows rows = Conform.to(sample.open(), target, sample.memory());
          assertThat(rows.schema()).isEqualTo(target);
          assertThat(Model.drain(rows)).isEqualTo(sample.expected());
        });
  }

  @Test
  void refusesDamageOrReadsItSafely() {
    AtomicInteger refusals = new AtomicInteger();
    check(
        sample -> {
          for (int attempt = 0; attempt < 30; attempt++) {
            var damaged =
                new ByteArrayInputStream(damage(sample.stream().toByteArray(), sample.random()));
            try (Rows rows = ArrowStreams.read(damaged, sample.memory())) {
              VectorSchemaRoot batch = rows.next();
              // A column of nulls may truly claim any length.
              for (; batch != null && Sizes.bytes(batch) < 100_000; batch = rows.next()) {
                batch.getFieldVectors().forEach(RandomRowsTest::readAll);
              }
            } catch (DataException e) {
              refusals.incrementAndGet();
            }
          }
        });
    assertThat(refusals).hasValueBetween(SEEDS * 5, SEEDS * 25);
  }

  /** Arrow's accessors check their bounds, and so throw where native code would stray. */
  private static void readAll(FieldVector vector) {
    vector.getChildrenFromFields().forEach(RandomRowsTest::readAll);
    for (int i = 0; i < vector.getValueCount(); i++) {
      if (vector instanceof VarCharVector text && !text.isNull(i)) {
        assertThat(Utf8.isWellFormed(text.get(i))).isTrue();
      }
      try {
        vector.getObject(i);
      } catch (DateTimeException | ArithmeticException outOfJavasRange) {
        return;
      }
    }
  }

  private static byte[] damage(byte[] stream, Random random) {
    byte[] damaged = stream.clone();
    for (int faults = 1 + random.nextInt(2); faults > 0; faults--) {
      int at = random.nextInt(damaged.length) & (random.nextBoolean() ? -1 : -4);
      switch (random.nextInt(3)) {
        case 0 -> damaged[at] = (byte) random.nextInt();
        case 1 -> damaged[at] += (byte) (random.nextBoolean() ? 1 : -1);
        default -> damaged[at] = -1;
      }
    }
    return random.nextInt(10) == 0
        ? Arrays.copyOf(damaged, random.nextInt(stream.length))
        : damaged;
  }

  private static List<Field> wider(List<Field> fields, Sample sample) {
    List<Field> wider = new ArrayList<>(Lists.transform(fields, field -> wider(field, sample)));
    Field extra = Conform.plain(new Model(sample.random()).randomSchema()).getFields().get(0);
    wider.add(new Field("extra", extra.getFieldType(), extra.getChildren()));
    Collections.shuffle(wider, sample.random());
    return wider;
  }

  private static Field wider(Field field, Sample sample) {
    boolean either = sample.random().nextBoolean();
    ArrowType type =
        switch (field.getType().getTypeID()) {
          case Null -> new ArrowType.Utf8();
          case Int -> either ? Model.INT64 : Model.FLOAT64;
          case Decimal -> new ArrowType.Decimal(50, 5, 256);
          case Utf8, LargeUtf8 -> either ? new ArrowType.Utf8() : new ArrowType.LargeUtf8();
          case Binary, LargeBinary, FixedSizeBinary ->
              either ? new ArrowType.Binary() : new ArrowType.LargeBinary();
          case List, LargeList, FixedSizeList ->
              either ? new ArrowType.List() : new ArrowType.LargeList();
          default -> field.getType();
        };
    List<Field> children =
        type instanceof ArrowType.Struct && field.isNullable()
            ? wider(field.getChildren(), sample)
            : field.getChildren().stream().map(child -> wider(child, sample)).toList();
    return Shape.retyped(field, type, children);
  }

  private static void check(Consumer<Sample> property) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed * 7919L);
      Model model = new Model(random);
      Schema schema = model.randomSchema();
      List<List<Object>> batches =
          Stream.generate(() -> model.rows(schema, random.nextInt(30))).limit(2).toList();
      List<Object> expected = Model.expected(batches.stream().flatMap(List::stream).toList());
      // Closing an allocator throws if any of its memory is still held.
      try (BufferAllocator memory = new RootAllocator()) {
        property.accept(
            new Sample(
                random,
                schema,
                expected,
                ByteString.copyFrom(Encoder.stream(schema, batches, random)),
                memory));
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("Seed " + seed + ", " + schema, e);
      }
    }
  }
}
