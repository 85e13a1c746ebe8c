package io.sediment.registry;

import io.sediment.datasets.Columns;
import io.sediment.platform.log.WireFormat;
import io.sediment.platform.model.Principals;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.PackEntry;
import io.sediment.schemas.log.PropertiesObject;
import io.sediment.schemas.log.RegisterLayers;
import io.sediment.schemas.log.SchemaDefined;
import io.sediment.schemas.log.SchemaId;
import io.sediment.schemas.log.Span;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.UnregisterLayers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** Short ways to spell commands. */
public final class Commands {
  public static final String A = id(1);
  public static final String B = id(2);
  public static final IndexingPolicy NO_POLICY = new IndexingPolicy(null, null);
  public static final WireFormat WIRE = new WireFormat(topic -> 1);

  private static final ArrowType INT64 = new ArrowType.Int(64, true);
  private static final List<SchemaDefined> SCHEMAS = new ArrayList<>();
  private static final Set<ColumnDefined> COLUMNS = new LinkedHashSet<>();

  /** An integer {@code value}. */
  public static final SchemaId INTS = schema(Field.nullable("value", INT64));

  /** A text {@code value}. */
  public static final SchemaId TEXTS = schema(Field.nullable("value", ArrowType.Utf8.INSTANCE));

  /** An integer {@code value} and a text {@code note}. */
  public static final SchemaId WIDE =
      schema(Field.nullable("value", INT64), Field.nullable("note", ArrowType.Utf8.INSTANCE));

  /** The timeline {@code frame}. */
  public static final SchemaId TEMPORAL =
      schema(
          new Field(
              "frame", new FieldType(true, INT64, null, Map.of(Sorbet.KIND, "index")), List.of()));

  private Commands() {}

  public static String id(int number) {
    return "%016d%016d".formatted(number, number + 100);
  }

  public static Command asCommand(String request, Object action) {
    return new Command(new Origin(request, Principals.PRODUCER, 0L), action);
  }

  public static Target byId(String entry) {
    return new Target(entry, null);
  }

  public static Target named(String name) {
    return new Target(null, name);
  }

  public static CreateDataset createDataset(String entry, String name) {
    return new CreateDataset(entry, name, NO_POLICY);
  }

  public static RegisterLayers register(String entry, Layer... layers) {
    return register(byId(entry), OnDuplicate.error, layers);
  }

  public static RegisterLayers register(Target target, OnDuplicate mode, Layer... layers) {
    return new RegisterLayers(target, mode, List.of(layers), SCHEMAS, List.copyOf(COLUMNS));
  }

  public static UnregisterLayers unregister(
      String entry, @Nullable List<String> segments, @Nullable List<String> layers) {
    return new UnregisterLayers(byId(entry), segments, layers);
  }

  /** A layer of 100 bytes, in the file {@code /SEGMENT-NAME.rrd}. */
  public static Layer layer(String segment, String name, SchemaId schema) {
    var file = new FileReference(null, "file:///%s-%s.rrd".formatted(segment, name), 100L, "1");
    var packed = new PackEntry("packs/1.pack", 2L, new Span(0L, 1, 0), new Span(1L, 1, 0));
    return new Layer(segment, name, file, segment, schema, 1L, 100L, false, List.of(7L), packed);
  }

  public static Layer sized(Layer layer, long sizeBytes) {
    return Layer.newBuilder(layer).setSizeBytes(sizeBytes).build();
  }

  public static PropertiesObject properties(long revision) {
    return new PropertiesObject(revision, "properties/" + revision, new Span(0L, 1, 0));
  }

  private static SchemaId schema(Field... fields) {
    List<ColumnDefined> columns = Stream.of(fields).map(Columns::define).toList();
    var id = new SchemaId(ByteBuffer.allocate(32).putInt(SCHEMAS.size()).array());
    COLUMNS.addAll(columns);
    SCHEMAS.add(new SchemaDefined(id, columns.stream().map(ColumnDefined::getId).toList()));
    return id;
  }
}
