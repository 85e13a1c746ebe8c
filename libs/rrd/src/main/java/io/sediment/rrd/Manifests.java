package io.sediment.rrd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Component;
import io.sediment.schemas.pack.Coverage;
import io.sediment.schemas.rerun.ArrowSchema;
import io.sediment.schemas.rerun.StoreId;
import io.sediment.schemas.rerun.StoreManifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Writes the manifest of a segment, in the form that Rerun's clients validate. */
public final class Manifests {
  private final List<ChunkIndex> layers;

  /** Null for the footer of a file. */
  private final @Nullable ChunkKeys keys;

  /** By layer and chunk: its row, or -1 if it is left out. */
  private final int[][] rows;

  private final List<Source> sources = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private final List<FieldVector> vectors = new ArrayList<>();

  private record Source(int layer, int chunk, Tuid id) {}

  private record Ranges(
      BaseFixedWidthVector starts,
      BaseFixedWidthVector ends,
      @Nullable BaseFixedWidthVector rowCounts) {}

  private Manifests(List<ChunkIndex> layers, @Nullable ChunkKeys keys) {
    this.keys = keys;
    this.layers = layers;
    this.rows = new int[layers.size()][];
    Set<Tuid> ids = new HashSet<>();
    for (int layer = 0; layer < layers.size(); layer++) {
      rows[layer] = new int[layers.get(layer).getOffsetsCount()];
      for (int chunk = 0; chunk < rows[layer].length; chunk++) {
        Tuid id = Tuid.of(layers.get(layer).getIds(), chunk);
        boolean listed = layers.get(layer).getSizes(chunk) > 0 && ids.add(id);
        rows[layer][chunk] = listed ? sources.size() : -1;
        if (listed) {
          sources.add(new Source(layer, chunk, id));
        }
      }
    }
  }

  /**
   * Returns an IPC stream with one row for each chunk id, taken from the first layer that has it.
   * No two columns have the same name.
   *
   * @param merged the schema that goes out with the manifest; it has the columns of all the layers
   */
  public static byte[] write(Schema merged, List<ChunkIndex> layers, ChunkKeys keys) {
    return new Manifests(layers, keys).table(merged);
  }

  /** Puts a table of chunks together with its store and its schema, which is an IPC stream. */
  public static StoreManifest message(StoreId store, ByteString schema, byte[] table) {
    HashCode digest = Hashing.sha256().hashBytes(schema.asReadOnlyByteBuffer());
    return StoreManifest.newBuilder()
        .setStore(store)
        .setSchema(ArrowSchema.newBuilder().setIpc(schema))
        .setSchemaSha256(ByteString.copyFrom(digest.asBytes()))
        .setChunks(Ipc.toBatch(table))
        .build();
  }

  /** The manifest for a footer. It leaves out the chunks whose size is 0. */
  static StoreManifest forFile(StoreId store, Schema merged, List<ChunkIndex> layers) {
    ByteString schema = UnsafeByteOperations.unsafeWrap(Ipc.writeSchema(merged));
    return message(store, schema, new Manifests(layers, null).table(merged));
  }

  private byte[] table(Schema merged) {
    try {
      List<Component> components =
          merged.getFields().stream()
              .filter(Sorbet::isComponent)
              .map(Sorbet::component)
              .distinct()
              .toList();
      addFixedColumns();
      addStaticFlags(components);
      addRanges(merged, components);
      if (keys != null) {
        addBytes(ManifestColumns.KEY, source -> keys.of(source.layer, source.chunk));
      }
      return Ipc.write(new Schema(fields), vectors, sources.size());
    } finally {
      vectors.forEach(FieldVector::close);
    }
  }

  private void addFixedColumns() {
    addBytes(
        ManifestColumns.ENTITY_PATH,
        source ->
            index(source).getEntityPaths(index(source).getEntities(source.chunk)).getBytes(UTF_8));
    addBytes(ManifestColumns.ID, source -> source.id.toBytes());
    addBytes(
        ManifestColumns.IS_STATIC,
        source -> new byte[] {(byte) (index(source).getIsStatic(source.chunk) ? 1 : 0)});
    addLongs(ManifestColumns.ROWS, source -> index(source).getRowCounts(source.chunk));
    addLongs(ManifestColumns.OFFSET, source -> index(source).getOffsets(source.chunk));
    addLongs(ManifestColumns.SIZE, source -> index(source).getSizes(source.chunk));
    addLongs(
        ManifestColumns.UNCOMPRESSED_SIZE,
        source -> index(source).getUncompressedSizes(source.chunk));
  }

  /**
   * Clients want a column under each name that the schema implies, and then go by the component in
   * its metadata. So a second component with the same spelling can have a column under any name.
   */
  private void addStaticFlags(List<Component> components) {
    Map<String, String> owners = new HashMap<>();
    Map<String, List<BitVector>> flags = new HashMap<>();
    for (Component component : components) {
      String stem = ColumnNames.inManifest("", component);
      while (!owners.getOrDefault(stem, component.getName()).equals(component.getName())) {
        stem += "_";
      }
      if (owners.put(stem, component.getName()) == null) {
        String name = stem + ManifestColumns.HAS_STATIC_DATA;
        BitVector vector =
            (BitVector) addZeros(field(name, ArrowType.Bool.INSTANCE, "rerun:static", component));
        flags.computeIfAbsent(component.getName(), key -> new ArrayList<>()).add(vector);
      }
    }
    for (int layer = 0; layer < layers.size(); layer++) {
      for (Coverage coverage : layers.get(layer).getCoveragesList()) {
        for (int i = 0; !coverage.hasTimeline() && i < coverage.getChunksCount(); i++) {
          int row = rows[layer][coverage.getChunks(i)];
          if (row >= 0) {
            flags
                .getOrDefault(coverage.getComponent().getName(), List.of())
                .forEach(vector -> vector.set(row, 1));
          }
        }
      }
    }
  }

  /**
   * Clients read only the first ranges that they find for a component's name, and refuse a column
   * name that the schema does not imply. So coverages that agree in either share their columns.
   */
  private void addRanges(Schema merged, List<Component> components) {
    Map<List<String>, Ranges> shared = new HashMap<>();
    Map<String, ArrowType> timelines = new HashMap<>();
    for (Field field : merged.getFields()) {
      if (Sorbet.isIndex(field)) {
        timelines.put(field.getName(), field.getType());
        shared.computeIfAbsent(
            sharingKey(field.getName(), null),
            key -> newRanges(field.getName(), field.getType(), null));
      }
    }
    Map<String, Component> byName = new HashMap<>();
    components.forEach(component -> byName.putIfAbsent(component.getName(), component));
    for (int layer = 0; layer < layers.size(); layer++) {
      for (Coverage coverage : layers.get(layer).getCoveragesList()) {
        ArrowType type = timelines.get(coverage.getTimeline());
        Component component = byName.get(coverage.getComponent().getName());
        if (type != null && (component != null) == coverage.hasComponent()) {
          String timeline = coverage.getTimeline();
          Ranges ranges =
              shared.computeIfAbsent(
                  sharingKey(timeline, component), key -> newRanges(timeline, type, component));
          fill(ranges, coverage, rows[layer]);
        }
      }
    }
  }

  /** A file is read for what it holds, so there two columns rather have the same name. */
  private List<String> sharingKey(String timeline, @Nullable Component component) {
    return keys != null
        ? List.of(ColumnNames.inManifest(timeline, component))
        : List.of(timeline, component == null ? "" : component.getName());
  }

  private Ranges newRanges(String timeline, ArrowType type, @Nullable Component component) {
    String stem = ColumnNames.inManifest(timeline, component);
    return new Ranges(
        addNulls(field(stem + ManifestColumns.START, type, timeline, component)),
        addNulls(field(stem + ManifestColumns.END, type, timeline, component)),
        component == null
            ? null
            : addZeros(
                field(
                    stem + ManifestColumns.ROW_COUNT,
                    ManifestColumns.UINT64,
                    timeline,
                    component)));
  }

  private static void fill(Ranges ranges, Coverage coverage, int[] rows) {
    for (int i = 0; i < coverage.getChunksCount(); i++) {
      int row = rows[coverage.getChunks(i)];
      if (row < 0) {
        continue;
      }
      boolean first = ranges.starts.isNull(row);
      set(
          ranges.starts,
          row,
          first ? coverage.getStarts(i) : Math.min(coverage.getStarts(i), get(ranges.starts, row)));
      set(
          ranges.ends,
          row,
          first ? coverage.getEnds(i) : Math.max(coverage.getEnds(i), get(ranges.ends, row)));
      if (ranges.rowCounts != null && coverage.hasComponent()) {
        set(ranges.rowCounts, row, Math.max(coverage.getRowCounts(i), get(ranges.rowCounts, row)));
      }
    }
  }

  private static Field field(
      String name, ArrowType type, String index, @Nullable Component component) {
    Map<String, String> metadata = component == null ? new HashMap<>() : Sorbet.metadata(component);
    metadata.put(Sorbet.INDEX, index);
    return new Field(name, new FieldType(true, type, null, metadata), null);
  }

  private ChunkIndex index(Source source) {
    return layers.get(source.layer);
  }

  private void addBytes(Field field, Function<Source, byte[]> value) {
    FieldVector vector = add(field);
    for (int row = 0; row < sources.size(); row++) {
      Cells.writeScalar(vector, row, value.apply(sources.get(row)));
    }
  }

  private void addLongs(Field field, ToLongFunction<Source> value) {
    BaseFixedWidthVector vector = addNulls(field);
    for (int row = 0; row < sources.size(); row++) {
      set(vector, row, value.applyAsLong(sources.get(row)));
    }
  }

  private BaseFixedWidthVector addZeros(Field field) {
    BaseFixedWidthVector vector = addNulls(field);
    for (int row = 0; row < sources.size(); row++) {
      vector.setIndexDefined(row);
    }
    return vector;
  }

  private BaseFixedWidthVector addNulls(Field field) {
    return (BaseFixedWidthVector) add(field);
  }

  private FieldVector add(Field field) {
    FieldVector vector = field.createVector(Ipc.ALLOCATOR);
    fields.add(field);
    vectors.add(vector);
    vector.setInitialCapacity(Math.max(1, sources.size()));
    vector.allocateNew();
    return vector;
  }

  private static long get(BaseFixedWidthVector vector, int row) {
    return vector.getDataBuffer().getLong((long) row * Long.BYTES);
  }

  private static void set(BaseFixedWidthVector vector, int row, long value) {
    vector.setIndexDefined(row);
    vector.getDataBuffer().setLong((long) row * Long.BYTES, value);
  }
}
