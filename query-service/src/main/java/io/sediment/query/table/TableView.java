package io.sediment.query.table;

import com.google.common.base.Ascii;
import io.sediment.query.catalog.Entry;
import io.sediment.rrd.Sorbet;
import io.sediment.storage.ObjectUrl;
import io.sediment.tables.Snapshot;
import io.sediment.tables.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One version of a table, as REST describes it. */
record TableView(
    String id,
    String name,
    long version,
    long rows,
    long sizeBytes,
    String url,
    long lanceVersion,
    List<String> key,
    List<ColumnView> columns,
    List<IndexView> indexes,
    int fragments) {

  record ColumnView(
      String name,
      String type,
      boolean nullable,
      boolean key,
      boolean blob,
      @Nullable String compression) {}

  record IndexView(String column, String kind, long rowsIndexed) {}

  static TableView of(Entry entry, long version, ObjectUrl url, Snapshot table) {
    TableSchema columns = table.columns();
    return new TableView(
        entry.id().toString(),
        entry.name(),
        version,
        table.rowCount(),
        table.sizeBytes(),
        url.toString(),
        table.lanceVersion(),
        columns.key(),
        table.schema().getFields().stream()
            .map(
                field ->
                    new ColumnView(
                        field.getName(),
                        Sorbet.describe(field),
                        field.isNullable(),
                        columns.key().contains(field.getName()),
                        columns.isBlob(field.getName()),
                        field.getMetadata().get(TableSchema.COMPRESSION)))
            .toList(),
        columns.indexes().entrySet().stream()
            .map(
                index ->
                    new IndexView(
                        index.getKey(),
                        Ascii.toLowerCase(index.getValue().name()),
                        table.rowsIndexed(index.getKey())))
            .toList(),
        table.fragmentCount());
  }
}
