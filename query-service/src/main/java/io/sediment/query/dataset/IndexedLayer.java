package io.sediment.query.dataset;

import io.sediment.datasets.RegisteredFile;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.storage.ObjectUrl;

/** A layer with all that serving its chunks takes. */
public record IndexedLayer(StoredLayer stored, ChunkIndex chunks, RegisteredFile file) {
  public ObjectUrl url() {
    return file.url();
  }

  public Layer layer() {
    return stored.layer();
  }

  public Tuid chunkId(int chunk) {
    return Tuid.of(chunks.getIds(), chunk);
  }
}
