package io.sediment.tables;

import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import java.util.List;
import java.util.stream.Stream;
import org.lance.index.Index;
import org.lance.operation.Operation;
import org.lance.operation.Update;

/**
 * What the writer commits next.
 *
 * @param outdated index segments that would lie after it. A commit of their own removes them first.
 */
record Edit(Operation operation, boolean changesContent, List<Index> outdated) {
  /**
   * The id of a fragment that never exists. Lance applies a replayed commit twice, but refuses two
   * from one version that remove the same fragment: this fences a writer against its predecessor.
   */
  private static final long FENCE = 0xFFFF_FFFEL;

  static Update.Builder fenced(List<Long> removedFragments) {
    return Update.builder()
        .removedFragmentIds(Stream.concat(removedFragments.stream(), Stream.of(FENCE)).toList());
  }

  static DataException overtaken() {
    return DataException.of(
        ErrorCode.CONFLICT,
        "The table's columns or files changed while this was being prepared. Send it again.");
  }
}
