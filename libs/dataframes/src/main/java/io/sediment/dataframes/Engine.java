package io.sediment.dataframes;

import java.util.List;
import java.util.concurrent.Executor;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Makes the frames that are computed from chunks.
 *
 * @param executor must start each job at once, or soon
 * @param parallelism how many jobs one read may have under way or waiting to be taken
 * @param allocator for the rows alone, since what it holds limits the work ahead of the readers
 */
public record Engine(Executor executor, int parallelism, BufferAllocator allocator) {
  /**
   * One row for each value of an index, in each segment.
   *
   * @throws DataException if the query names something that the dataset lacks
   */
  public Frame dataframe(DatasetSource source, FrameQuery query) {
    return new Dataframe(this, source, query);
  }

  /**
   * Every row of one entity, as it was logged.
   *
   * @param segments null for all
   * @throws DataException if the dataset lacks the entity or one of the segments
   */
  public Frame logged(DatasetSource source, String entity, @Nullable List<String> segments) {
    return new LoggedFrame(this, source, entity, segments);
  }
}
