package io.sediment.query.chunk;

import com.google.common.collect.Sets;
import io.sediment.datasets.ChunkFilter;
import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.IndexingPolicy;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which chunks a client asks about.
 *
 * @param entities canonical paths, or null for all
 * @param segments null for all
 * @param filterOf gives the filter for each of those segments
 */
public record ChunkQuery(
    @Nullable Set<String> entities,
    @Nullable Collection<String> segments,
    @Nullable String timeline,
    Function<String, ChunkFilter> filterOf) {
  /** Limits the query to what a dataset's policy indexes. */
  public ChunkQuery within(IndexingPolicy policy) {
    if (timeline != null
        && policy.getTimelines() != null
        && !policy.getTimelines().contains(timeline)) {
      throw notIndexed("Timeline", timeline);
    }
    if (policy.getEntityPaths() == null) {
      return this;
    }
    Set<String> indexed = Set.copyOf(policy.getEntityPaths());
    if (entities == null) {
      return new ChunkQuery(indexed, segments, timeline, filterOf);
    }
    Optional<String> outside = Sets.difference(entities, indexed).stream().findFirst();
    if (outside.isPresent()) {
      throw notIndexed("Entity", outside.get());
    }
    return this;
  }

  private static CatalogException notIndexed(String what, String name) {
    return CatalogException.of(
        ErrorCode.PRECONDITION_FAILED,
        "%s '%s' is outside the dataset's indexing policy. Query with the full scope.",
        what,
        name);
  }
}
