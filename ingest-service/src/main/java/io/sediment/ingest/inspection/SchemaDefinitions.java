package io.sediment.ingest.inspection;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sediment.datasets.Columns;
import io.sediment.platform.error.CatalogException;
import io.sediment.rrd.RecordingSchema;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.SchemaDefined;
import io.sediment.schemas.log.SchemaId;
import io.sediment.storage.ObjectUrl;
import java.util.List;

/** A recording's schema in the form that the log has. */
record SchemaDefinitions(SchemaDefined schema, List<ColumnDefined> columns) {
  /** So many column ids fit in one event. */
  private static final int MAX_COLUMNS = 200_000;

  private static final LoadingCache<RecordingSchema, SchemaDefinitions> KNOWN =
      Caffeine.newBuilder()
          .maximumWeight(50_000)
          .<RecordingSchema, SchemaDefinitions>weigher((key, value) -> value.columns().size())
          .build(SchemaDefinitions::define);

  static SchemaDefinitions of(RecordingSchema schema, ObjectUrl file) {
    if (schema.fields().size() > MAX_COLUMNS) {
      throw CatalogException.of(
          ErrorCode.TOO_LARGE, "%s has more than the limit of %,d columns.", file, MAX_COLUMNS);
    }
    return KNOWN.get(schema);
  }

  private static SchemaDefinitions define(RecordingSchema schema) {
    List<ColumnDefined> columns = schema.fields().stream().map(Columns::define).toList();
    var id = new SchemaId(schema.digest().asBytes());
    return new SchemaDefinitions(
        new SchemaDefined(id, columns.stream().map(ColumnDefined::getId).toList()), columns);
  }
}
