package io.sediment.rrd;

import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Summary;
import io.sediment.schemas.rerun.StoreId;

/**
 * One store of a file, with at least one chunk.
 *
 * @param store always has an application, and a kind that is set
 * @param incomplete whether salvage left a part of the file out
 */
public record Recording(
    StoreId store,
    RecordingSchema schema,
    Summary summary,
    ChunkIndex chunks,
    boolean incomplete) {}
