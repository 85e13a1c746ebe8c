package io.sediment.query.dataset;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A segment and its layers, oldest first. */
public record Segment(String id, List<StoredLayer> layers) {
  /** The stored size of its layers' chunk indexes. */
  public long indexBytes() {
    return layers.stream()
        .mapToLong(each -> each.layer().getPacked().getChunks().getLength())
        .sum();
  }

  Segment plus(Segment newer) {
    return new Segment(id, Stream.concat(layers.stream(), newer.layers.stream()).toList());
  }

  @Nullable Segment without(StoredLayer removed) {
    List<StoredLayer> rest = layers.stream().filter(layer -> layer.id() != removed.id()).toList();
    return rest.isEmpty() ? null : new Segment(id, rest);
  }
}
