package io.sediment.dataframes;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import io.sediment.rrd.Ipc;
import io.sediment.rrd.Sorbet;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.rerun.ChunkMessage;
import io.sediment.schemas.rerun.StoreId;
import io.sediment.schemas.rerun.Text;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes rows as the chunks of a recording without a footer. */
final class Logs {
  /** A cell is a list of longs, of booleans or of byte arrays. A row with no times is static. */
  record Row(String entity, long id, Map<String, Long> times, Map<String, List<?>> cells) {}

  private static final ArrowType INT64 = new ArrowType.Int(64, true);
  private static final StoreId STORE =
      StoreId.newBuilder()
          .setRecording("r")
          .setApplication(Text.newBuilder().setValue("a"))
          .build();

  private Logs() {}

  /** The rows of a chunk have one entity, and the same timelines. */
  static byte[] file(List<List<Row>> chunks) {
    var file = new ByteArrayOutputStream();
    file.writeBytes(new byte[] {'R', 'R', 'F', '2', 0, 47, 0, 0, 0, 2, 0, 0});
    for (List<Row> rows : chunks) {
      byte[] body =
          ChunkMessage.newBuilder()
              .setStore(STORE)
              .setEncoding(1)
              .setPayload(ByteString.copyFrom(ipc(rows)))
              .build()
              .toByteArray();
      file.writeBytes(
          ByteBuffer.allocate(16).order(LITTLE_ENDIAN).putLong(2).putLong(body.length).array());
      file.writeBytes(body);
    }
    return file.toByteArray();
  }

  private static byte[] ipc(List<Row> rows) {
    Row first = rows.get(0);
    var fields = new ArrayList<Field>();
    fields.add(field("id", new ArrowType.FixedSizeBinary(16), "control", List.of()));
    first.times.keySet().forEach(name -> fields.add(field(name, INT64, "index", List.of())));
    rows.stream()
        .flatMap(row -> row.cells.keySet().stream())
        .distinct()
        .forEach(name -> fields.add(component(name)));
    String id = Tuid.random().toString();
    var schema =
        new Schema(
            fields,
            Map.of("rerun:id", id, Sorbet.ENTITY_PATH, first.entity, "sorbet:version", "0.1.6"));
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, Ipc.ALLOCATOR)) {
      for (int i = 0; i < rows.size(); i++) {
        write(root, i, rows.get(i));
      }
      return Ipc.write(schema, root.getFieldVectors(), rows.size());
    }
  }

  private static void write(VectorSchemaRoot root, int index, Row row) {
    ((FixedSizeBinaryVector) root.getVector(0)).setSafe(index, new Tuid(1, row.id).toBytes());
    row.times.forEach((name, time) -> ((BigIntVector) root.getVector(name)).setSafe(index, time));
    row.cells.forEach(
        (name, cell) -> {
          var list = (ListVector) root.getVector(name);
          int position = list.startNewValue(index);
          for (Object item : cell) {
            if (item instanceof Long number) {
              ((BigIntVector) list.getDataVector()).setSafe(position++, number);
            } else if (item instanceof Boolean flag) {
              ((BitVector) list.getDataVector()).setSafe(position++, flag ? 1 : 0);
            } else {
              ((VarBinaryVector) list.getDataVector()).setSafe(position++, (byte[]) item);
            }
          }
          list.endValue(index, cell.size());
        });
  }

  private static Field component(String name) {
    ArrowType type =
        switch (name) {
          case Sorbet.CLEAR -> ArrowType.Bool.INSTANCE;
          case "blob" -> ArrowType.Binary.INSTANCE;
          default -> INT64;
        };
    return field(name, ArrowType.List.INSTANCE, "data", List.of(Field.nullable("item", type)));
  }

  private static Field field(String name, ArrowType type, String kind, List<Field> children) {
    return new Field(name, new FieldType(true, type, null, Map.of(Sorbet.KIND, kind)), children);
  }
}
