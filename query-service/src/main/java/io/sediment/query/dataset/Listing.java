package io.sediment.query.dataset;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.sediment.platform.storage.Storage;
import io.sediment.query.arrow.Column;
import io.sediment.rrd.Cells;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.pack.Cell;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The two tables that describe a dataset, with the columns that Rerun's clients expect. */
public enum Listing {
  /** The segment table. */
  SEGMENTS,
  /** The dataset manifest. */
  LAYERS;

  /** For {@link #LAYERS}, but not among the columns that Rerun's clients get. */
  public static final Column<ListingRow> LAYER_VERSION =
      Column.number("rerun_layer_version", Column.INT64, row -> row.first().version());

  private static final String SEGMENT_ID = "rerun_segment_id";
  private static final String UPDATED_AT = "rerun_last_updated_at";
  private static final String CHUNKS = "rerun_num_chunks";
  private static final String SIZE = "rerun_size_bytes";

  /** The columns that need no pack. */
  public List<Column<ListingRow>> fixedColumns(Storage storage) {
    Column<ListingRow> id = Column.text(SEGMENT_ID, row -> row.segment().id());
    Column<ListingRow> updated =
        Column.number(UPDATED_AT, Column.TIMESTAMP, ListingRow::updatedAtNanos);
    Column<ListingRow> chunks =
        Column.number(CHUNKS, Column.UINT64, row -> row.sum(Layer::getChunkCount));
    Column<ListingRow> size =
        Column.number(SIZE, Column.UINT64, row -> row.sum(Layer::getSizeBytes));
    Function<StoredLayer, String> url = stored -> storage.describe(stored.layer().getFile());
    return switch (this) {
      case SEGMENTS ->
          List.of(
              id,
              Column.<ListingRow>texts(
                      "rerun_layer_names",
                      row ->
                          Lists.transform(
                              row.segment().layers(), stored -> stored.layer().getName()))
                  .with(Map.of(Sorbet.COMPONENT_TYPE, "rerun.components.LayerName")),
              Column.texts(
                  "rerun_storage_urls", row -> Lists.transform(row.segment().layers(), url::apply)),
              updated,
              chunks,
              size);
      case LAYERS ->
          List.of(
              Column.text("rerun_layer_name", row -> row.first().layer().getName()),
              id,
              Column.text("rerun_storage_url", row -> url.apply(row.first())),
              Column.text("rerun_layer_type", row -> "rrd"),
              Column.number(
                  "rerun_registration_time", Column.TIMESTAMP, ListingRow::updatedAtNanos),
              updated,
              chunks.nullable(),
              size.nullable(),
              Column.<ListingRow>bytes(
                      "rerun_schema_sha256",
                      new ArrowType.FixedSizeBinary(32),
                      row -> row.first().layer().getSchemaId().bytes())
                  .nullable(),
              Column.text("rerun_registration_status", row -> "done"));
    };
  }

  /** The columns that the summaries fill: properties, then the range of each timeline. */
  static List<Column<ListingRow>> summaryColumns(Schema dataset) {
    var properties = new TreeMap<String, Column<ListingRow>>();
    var ranges = new TreeMap<String, Column<ListingRow>>();
    for (Field field : dataset.getFields()) {
      if (Sorbet.isIndex(field)) {
        Stream.of(range(field, true), range(field, false))
            .forEach(column -> ranges.put(column.name(), column));
      } else if (isProperty(field)) {
        Field shown = Sorbet.propertyColumn(field);
        // Rerun's names are lossy, as for "a-b" beside "a_b". Neither may hide the other.
        while (properties.containsKey(shown.getName())) {
          shown = new Field(shown.getName() + "_", shown.getFieldType(), shown.getChildren());
        }
        properties.put(shown.getName(), property(shown, field.getName()));
      }
    }
    return Stream.concat(properties.values().stream(), ranges.values().stream()).toList();
  }

  private static boolean isProperty(Field field) {
    return Sorbet.isComponent(field)
        && Sorbet.flag(field, Sorbet.IS_STATIC)
        && field.getName().startsWith("property:");
  }

  private static Column<ListingRow> property(Field shown, String storedName) {
    return new Column<>(
        shown,
        (vector, index, row) ->
            Cells.write(
                vector,
                index,
                requireNonNullElse(row.property(storedName), Cell.getDefaultInstance())));
  }

  private static Column<ListingRow> range(Field index, boolean start) {
    String marker = start ? "start" : "end";
    String kind =
        index.getType() instanceof ArrowType.Int
            ? "sequence"
            : index.getType() instanceof ArrowType.Duration ? "duration" : "timestamp";
    return Column.<ListingRow>number(
            index.getName() + ":" + marker,
            index.getType(),
            row -> row.bound(index.getName(), start))
        .nullable()
        .with(
            Map.of(
                Sorbet.KIND,
                "index",
                Sorbet.INDEX,
                index.getName(),
                "rerun:index_kind",
                kind,
                "rerun:index_marker",
                marker));
  }
}
