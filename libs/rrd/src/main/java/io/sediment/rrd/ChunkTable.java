package io.sediment.rrd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Component;
import io.sediment.schemas.pack.Coverage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Turns the manifest in a footer into a chunk index. Like files share an instance. */
final class ChunkTable {
  private static final LoadingCache<SchemaMessage, ChunkTable> TABLES =
      SchemaMessage.cache(ChunkTable::new);
  private static final int ABSENT = -1;

  private final List<Field> fields;
  private final int entityPaths;
  private final int ids;
  private final int staticFlags;
  private final int rowCounts;
  private final int offsets;
  private final int sizes;
  private final int uncompressedSizes;
  private final List<Group> groups = new ArrayList<>();

  /** The positions of one coverage's columns. For static data the first is the only one. */
  private record Group(CoverageKey key, int first, int ends, int rowCounts) {}

  /** Names can repeat, so it takes the metadata as well to tell which columns belong together. */
  private record Label(String name, Map<String, String> metadata) {}

  private ChunkTable(Schema schema) {
    fields = schema.getFields();
    Map<Label, Integer> positions = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      Label label =
          new Label(
              field.getName(), field.getName().contains(":") ? field.getMetadata() : Map.of());
      if (field.getDictionary() == null) {
        positions.putIfAbsent(label, i);
      }
    }
    entityPaths = find(positions, ManifestColumns.ENTITY_PATH);
    ids = find(positions, ManifestColumns.ID);
    staticFlags = find(positions, ManifestColumns.IS_STATIC);
    rowCounts = find(positions, ManifestColumns.ROWS);
    offsets = find(positions, ManifestColumns.OFFSET);
    sizes = find(positions, ManifestColumns.SIZE);
    uncompressedSizes = find(positions, ManifestColumns.UNCOMPRESSED_SIZE);
    for (Field field : fields) {
      if (field.getName().endsWith(ManifestColumns.HAS_STATIC_DATA)) {
        int flags =
            find(
                positions,
                new Label(field.getName(), field.getMetadata()),
                ArrowType.Bool.INSTANCE);
        groups.add(new Group(new CoverageKey(null, component(field)), flags, ABSENT, ABSENT));
      } else if (field.getName().endsWith(ManifestColumns.START)) {
        groups.add(ranges(positions, field));
      }
    }
    groups.sort(Comparator.comparing(Group::key));
    if (groups.stream().map(Group::first).distinct().count() < groups.size()) {
      throw RrdException.damaged("its manifest has the same column twice");
    }
  }

  /** Chunks must end by {@code dataEnd}, and timelines must be in the schema. */
  static ChunkIndex read(ByteBuffer stream, RecordingSchema schema, long dataEnd) {
    ChunkTable table = TABLES.get(SchemaMessage.startOf(stream));
    return table.index(BatchDecoder.decode(stream, table.fields), schema, dataEnd);
  }

  private Group ranges(Map<Label, Integer> positions, Field start) {
    if (Fields.byteWidth(start.getType()) != Long.BYTES) {
      throw unusable(start.getName());
    }
    String stem =
        start.getName().substring(0, start.getName().length() - ManifestColumns.START.length());
    Map<String, String> metadata = start.getMetadata();
    Component component = metadata.containsKey(Sorbet.COMPONENT) ? component(start) : null;
    return new Group(
        new CoverageKey(Sorbet.value(start, Sorbet.INDEX), component),
        find(positions, new Label(start.getName(), metadata), start.getType()),
        find(positions, new Label(stem + ManifestColumns.END, metadata), start.getType()),
        component == null
            ? ABSENT
            : find(
                positions,
                new Label(stem + ManifestColumns.ROW_COUNT, metadata),
                ManifestColumns.UINT64));
  }

  private static Component component(Field field) {
    return Sorbet.component(Migrations.FOOTER.apply(field));
  }

  private int find(Map<Label, Integer> positions, Field fixed) {
    return find(positions, new Label(fixed.getName(), Map.of()), fixed.getType());
  }

  private int find(Map<Label, Integer> positions, Label label, ArrowType type) {
    Integer position = positions.get(label);
    if (position == null || !fields.get(position).getType().equals(type)) {
      throw unusable(label.name);
    }
    return position;
  }

  private static RrdException unusable(String column) {
    return RrdException.damaged("column '" + column + "' of its manifest is missing or malformed");
  }

  private ChunkIndex index(IpcBatch batch, RecordingSchema schema, long dataEnd) {
    ChunkList chunks = new ChunkList();
    int[] rows = listChunks(batch, dataEnd, chunks);
    List<Coverage> coverages = new ArrayList<>();
    for (Group group : groups) {
      String timeline = group.key.timeline();
      if (timeline != null) {
        Column index = schema.column(timeline);
        if (index == null || !Sorbet.isIndex(index.field())) {
          throw RrdException.damaged(
              "its manifest has a timeline '" + timeline + "' that its schema lacks");
        }
      }
      Coverage.Builder coverage =
          timeline == null
              ? staticCoverage(batch, group, rows)
              : temporalCoverage(batch, group, rows);
      if (coverage.getChunksCount() > 0) {
        coverages.add(coverage.build());
      }
    }
    return chunks.build(coverages);
  }

  /** Lists each chunk once, in file order, and returns their rows. */
  private int[] listChunks(IpcBatch batch, long dataEnd, ChunkList chunks) {
    for (int column :
        new int[] {entityPaths, ids, staticFlags, rowCounts, offsets, sizes, uncompressedSizes}) {
      if (batch.column(column).hasMask()) {
        throw unusable(fields.get(column).getName());
      }
    }
    int[] listed = new int[batch.rows()];
    int count = 0;
    long previousEnd = Framing.STREAM_HEADER_BYTES;
    for (int row : byOffset(batch.column(offsets))) {
      long offset = batch.column(offsets).getLong(row);
      long size = batch.column(sizes).getLong(row);
      if (offset < previousEnd + Framing.MESSAGE_HEADER_BYTES
          || offset > dataEnd
          || size <= 0
          || size > dataEnd - offset) {
        throw RrdException.damaged(
            "its manifest places a chunk outside the data, or over another one");
      }
      previousEnd = offset + size;
      Tuid id = Tuid.of(batch.column(ids).bytes(row));
      if (!chunks.contains(id)) {
        EntityPath entity = EntityPath.parse(text(batch.column(entityPaths).bytes(row)));
        chunks.add(
            id,
            entity,
            batch.column(staticFlags).getBoolean(row),
            batch.column(rowCounts).getLong(row),
            offset,
            size,
            batch.column(uncompressedSizes).getLong(row));
        listed[count++] = row;
      }
    }
    return Arrays.copyOf(listed, count);
  }

  private static int[] byOffset(ArrayView offsets) {
    int[] rows = new int[offsets.length()];
    boolean sorted = true;
    for (int row = 1; row < rows.length; row++) {
      rows[row] = row;
      sorted &= offsets.getLong(row - 1) < offsets.getLong(row);
    }
    return sorted
        ? rows
        : Arrays.stream(rows)
            .boxed()
            .sorted(Comparator.comparingLong(offsets::getLong))
            .mapToInt(row -> row)
            .toArray();
  }

  private static String text(ByteBuffer bytes) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(copy);
    return new String(copy, UTF_8);
  }

  private Coverage.Builder staticCoverage(IpcBatch batch, Group group, int[] rows) {
    Coverage.Builder coverage = group.key.newCoverage();
    ArrayView flags = batch.column(group.first);
    for (int chunk = 0; chunk < rows.length; chunk++) {
      if (flags.getBoolean(rows[chunk])
          && !flags.isMasked(rows[chunk])
          && batch.column(staticFlags).getBoolean(rows[chunk])) {
        coverage.addChunks(chunk);
      }
    }
    return coverage;
  }

  private static Coverage.Builder temporalCoverage(IpcBatch batch, Group group, int[] rows) {
    Coverage.Builder coverage = group.key.newCoverage();
    ArrayView starts = batch.column(group.first);
    ArrayView ends = batch.column(group.ends);
    for (int chunk = 0; chunk < rows.length; chunk++) {
      int row = rows[chunk];
      if (!starts.isMasked(row) && !ends.isMasked(row)) {
        coverage.addChunks(chunk).addStarts(starts.getLong(row)).addEnds(ends.getLong(row));
        if (group.rowCounts != ABSENT) {
          coverage.addRowCounts(batch.column(group.rowCounts).getLong(row));
        }
      }
    }
    return coverage;
  }
}
