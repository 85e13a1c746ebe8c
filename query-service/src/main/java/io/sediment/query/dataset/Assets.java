package io.sediment.query.dataset;

import io.sediment.platform.model.EntryId;
import io.sediment.query.arrow.Batches;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.rrd.ArrayView;
import io.sediment.rrd.Ipc;
import io.sediment.rrd.IpcBatch;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells which of a dataset's assets apply to a segment, from the assets' mutable properties. */
@Singleton
public final class Assets {
  private final Entries entries;
  private final DatasetImages images;
  private final SegmentPropertyStore properties;

  Assets(Entries entries, DatasetImages images, SegmentPropertyStore properties) {
    this.entries = entries;
    this.images = images;
    this.properties = properties;
  }

  /** The hidden dataset that holds them. Only a dataset of recordings has one. */
  public Optional<Entry> datasetOf(Entry host) {
    return Optional.ofNullable(host.settings().getAssets()).map(EntryId::parse).map(entries::get);
  }

  /** A null segment stands for one that no asset lists. */
  public List<Segment> applying(Entry assets, @Nullable String segment) {
    return images.of(assets).segments().stream()
        .filter(
            asset ->
                properties
                    .find(assets, asset.id())
                    .map(
                        stored ->
                            Batches.checked(() -> covers(Ipc.read(stored.getBatch()), segment)))
                    .orElse(true))
        .toList();
  }

  private static boolean covers(IpcBatch coverage, @Nullable String segment) {
    boolean listed =
        segment != null && texts(coverage, "property:asset:segments").contains(segment);
    return listed == texts(coverage, "property:asset:mode").contains("OptIn");
  }

  private static List<String> texts(IpcBatch row, String name) {
    ArrayView column = row.column(name);
    return column == null
        ? List.of()
        : column.cell(0).getElements().getCellsList().stream()
            .map(cell -> cell.getScalar().toStringUtf8())
            .toList();
  }
}
