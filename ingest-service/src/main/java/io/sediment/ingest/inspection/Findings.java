package io.sediment.ingest.inspection;

import static java.util.Objects.requireNonNullElse;

import io.sediment.datasets.ChunkSketch;
import io.sediment.datasets.Pack;
import io.sediment.rrd.Recording;
import io.sediment.rrd.RrdFile;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.ColumnId;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.PackEntry;
import io.sediment.schemas.log.RegisterLayers;
import io.sediment.schemas.log.SchemaId;
import io.sediment.schemas.pack.ChunkIndex;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What has been learned from the files of one request. Threads may add to it at once. */
final class Findings {
  private final PackWriter packs;
  private final Map<SchemaId, SchemaDefinitions> schemas = new ConcurrentHashMap<>();
  private final List<Layer.Builder> unpacked = new ArrayList<>();
  private final List<Pack.Item> items = new ArrayList<>();
  private long itemBytes;

  Findings(PackWriter packs) {
    this.packs = packs;
  }

  /** The layer gets its place in a pack later, by {@link #command} at the latest. */
  Layer.Builder add(SourceFile file, FileReference reference, Recording recording) {
    SchemaDefinitions schema = SchemaDefinitions.of(recording.schema(), file.url());
    schemas.putIfAbsent(schema.schema().getId(), schema);
    ChunkIndex chunks = recording.chunks();
    long sizeBytes = 0;
    for (int chunk = 0; chunk < chunks.getSizesCount(); chunk++) {
      sizeBytes += RrdFile.MESSAGE_HEADER_BYTES + chunks.getSizes(chunk);
    }
    String recordingId = recording.store().getRecording();
    Layer.Builder layer =
        Layer.newBuilder()
            .setSegment(requireNonNullElse(file.source().getSegment(), recordingId))
            .setName(file.source().getLayer())
            .setFile(reference)
            .setRecording(recordingId)
            .setSchemaId(schema.schema().getId())
            .setChunkCount(chunks.getSizesCount())
            .setSizeBytes(sizeBytes)
            .setIncomplete(recording.incomplete())
            .setChunkSketch(ChunkSketch.of(chunks));
    hold(layer, new Pack.Item(recording.summary(), chunks));
    return layer;
  }

  RegisterLayers command(Inspection inspection, Stream<Layer.Builder> layers) {
    pack();
    var columns = new LinkedHashMap<ColumnId, ColumnDefined>();
    schemas
        .values()
        .forEach(schema -> schema.columns().forEach(column -> columns.put(column.getId(), column)));
    return new RegisterLayers(
        inspection.getTarget(),
        inspection.getOnDuplicate(),
        layers.map(Layer.Builder::build).toList(),
        schemas.values().stream().map(SchemaDefinitions::schema).toList(),
        List.copyOf(columns.values()));
  }

  private synchronized void hold(Layer.Builder layer, Pack.Item item) {
    unpacked.add(layer);
    items.add(item);
    itemBytes += item.sizeBytes();
    if (itemBytes >= PackWriter.TARGET_BYTES) {
      pack();
    }
  }

  private synchronized void pack() {
    if (items.isEmpty()) {
      return;
    }
    List<PackEntry> entries = packs.write(List.copyOf(items));
    for (int i = 0; i < entries.size(); i++) {
      unpacked.get(i).setPacked(entries.get(i));
    }
    unpacked.clear();
    items.clear();
    itemBytes = 0;
  }
}
