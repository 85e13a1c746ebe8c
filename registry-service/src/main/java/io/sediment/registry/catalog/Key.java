package io.sediment.registry.catalog;

import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.ColumnId;
import io.sediment.schemas.log.ColumnUses;
import io.sediment.schemas.log.Count;
import io.sediment.schemas.log.EntryState;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.Pointer;
import io.sediment.schemas.log.PropertiesObject;
import io.sediment.schemas.log.SchemaDefined;
import io.sediment.schemas.log.SchemaId;
import io.sediment.schemas.log.SegmentState;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.schemas.log.Totals;
import io.sediment.schemas.log.WatchStarted;
import java.util.HexFormat;
import org.apache.avro.generic.GenericFixed;

/**
 * Where one value of the catalog's state is kept. These keys are stored, so they may not change.
 */
record Key<T>(String text, Class<T> type) {
  static final Key<Count> SEQUENCE = new Key<>("sequence", Count.class);

  static Key<Outcome> outcome(String request) {
    return new Key<>("request/" + request, Outcome.class);
  }

  static Key<EntryState> entry(String entry) {
    return new Key<>("entry/" + entry, EntryState.class);
  }

  static Key<Pointer> name(String name) {
    return new Key<>("name/" + name, Pointer.class);
  }

  static Key<Totals> totals(String entry) {
    return new Key<>("totals/" + entry, Totals.class);
  }

  static Key<TableCommitted> table(String entry) {
    return new Key<>("table/" + entry, TableCommitted.class);
  }

  static Key<SegmentState> segment(String entry, String segment) {
    return new Key<>("segment/" + entry + "/" + segment, SegmentState.class);
  }

  static Key<PropertiesObject> properties(String entry, String segment) {
    return new Key<>("properties/" + entry + "/" + segment, PropertiesObject.class);
  }

  static Key<ColumnDefined> column(ColumnId column) {
    return new Key<>("column/" + hex(column), ColumnDefined.class);
  }

  static Key<SchemaDefined> schema(SchemaId schema) {
    return new Key<>("schema/" + hex(schema), SchemaDefined.class);
  }

  /** How many layers of the dataset have the schema. */
  static Key<Count> schemaUses(String entry, SchemaId schema) {
    return new Key<>("schema-uses/" + entry + "/" + hex(schema), Count.class);
  }

  static Key<ColumnUses> columnUses(String entry, String columnName) {
    return new Key<>("column-uses/" + entry + "/" + columnName, ColumnUses.class);
  }

  static Key<WatchStarted> watch(String watch) {
    return new Key<>("watch/" + watch, WatchStarted.class);
  }

  static String hex(GenericFixed id) {
    return HexFormat.of().formatHex(id.bytes());
  }
}
