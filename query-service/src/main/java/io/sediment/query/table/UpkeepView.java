package io.sediment.query.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.catalog.Entry;
import io.sediment.schemas.log.Upkeep;
import org.jspecify.annotations.Nullable;

/** What maintaining a table did, or why it could not. */
public record UpkeepView(
    String name,
    int fragmentsBefore,
    int fragmentsAfter,
    long rowsRewritten,
    long bytesWritten,
    long rowsIndexed,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String error) {

  static UpkeepView of(Entry table, Upkeep done) {
    return new UpkeepView(
        table.name(),
        done.getFragmentsBefore(),
        done.getFragmentsAfter(),
        done.getRowsRewritten(),
        done.getBytesWritten(),
        done.getRowsIndexed(),
        null);
  }

  static UpkeepView failed(Entry table, CatalogException failure) {
    return new UpkeepView(table.name(), 0, 0, 0, 0, 0, failure.getMessage());
  }

  public String describe() {
    if (error != null) {
      return "Table '%s' failed: %s".formatted(name, error);
    }
    return "Table '%s': %d fragments became %d; %d rows rewritten, %d rows indexed, %d bytes written."
        .formatted(name, fragmentsBefore, fragmentsAfter, rowsRewritten, rowsIndexed, bytesWritten);
  }
}
