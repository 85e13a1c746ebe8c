package io.sediment.query.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.platform.model.EntryId;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.PackEntry;
import io.sediment.schemas.log.SchemaId;
import io.sediment.schemas.log.Span;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DatasetImageTest {
  private static final DatasetImage EMPTY = DatasetImage.empty(EntryId.parse("1".repeat(32)));

  @Test
  void everyVersionMatchesAMapAndStaysAsItWas() {
    for (int seed = 0; seed < 50; seed++) {
      var random = new Random(seed);
      var images = new ArrayList<>(List.of(EMPTY));
      var models = new ArrayList<List<StoredLayer>>(List.of(List.of()));
      long id = 0;
      for (int version = 1; version <= 20; version++) {
        var present = new ArrayList<>(models.get(version - 1));
        List<StoredLayer> removed =
            present.stream().filter(layer -> random.nextInt(4) == 0).toList();
        var added = new ArrayList<StoredLayer>();
        for (int count = random.nextInt(4); count > 0; count--) {
          added.add(layer(++id, "s" + random.nextInt(5), random.nextInt(4)));
        }
        present.removeAll(removed);
        present.addAll(added);
        models.add(present);
        images.add(images.get(version - 1).advance(version, removed, added));
      }
      for (int version = 0; version < images.size(); version++) {
        DatasetImage image = images.get(version);
        List<StoredLayer> layers = models.get(version);
        var bySegment = new TreeMap<String, List<StoredLayer>>();
        layers.forEach(
            layer ->
                bySegment
                    .computeIfAbsent(layer.layer().getSegment(), key -> new ArrayList<>())
                    .add(layer));

        assertThat(image.version()).isEqualTo(version);
        assertThat(image.layerCount()).isEqualTo(layers.size());
        assertThat(List.copyOf(image.segments()))
            .as("seed %d, version %d", seed, version)
            .isEqualTo(
                bySegment.entrySet().stream()
                    .map(entry -> new Segment(entry.getKey(), entry.getValue()))
                    .toList());
        assertThat(image.schemas())
            .isEqualTo(
                layers.stream()
                    .map(layer -> layer.layer().getSchemaId())
                    .collect(Collectors.toSet()));
      }
    }
  }

  @Test
  void findsSegmentsByIdInOrder() {
    DatasetImage image =
        EMPTY.advance(1, List.of(), List.of(layer(1, "c", 0), layer(2, "a", 0), layer(3, "b", 0)));

    assertThat(image.segments(List.of("c", "unknown", "a", "c")))
        .extracting(Segment::id)
        .containsExactly("a", "c");
    assertThat(image.segmentsFrom("b")).extracting(Segment::id).containsExactly("b", "c");
    assertThat(image.segment("a").map(Segment::id)).contains("a");
    assertThat(image.segment("unknown")).isEmpty();
  }

  @Test
  void aLayerBorrowsChunkIdsOnlyWhileAnotherSegmentHasThem() {
    StoredLayer owner = layer(1, "a", 0, 10L, 20L);
    StoredLayer sibling = layer(2, "a", 0, 10L);
    StoredLayer copy = layer(3, "b", 0, 20L, 30L);
    List<StoredLayer> all = List.of(owner, sibling, copy, layer(4, "c", 0, 40L));

    DatasetImage image = EMPTY.advance(1, List.of(), all);

    assertThat(all)
        .filteredOn(layer -> image.sharedChunks().isBorrowed(layer, 50))
        .containsExactly(copy);
    assertThat(image.advance(2, List.of(owner), List.of()).sharedChunks().isBorrowed(copy, 20))
        .isFalse();
  }

  @Test
  void aSharedStaticChunkIsBorrowedAlone() {
    StoredLayer owner = layer(1, "a", 0, 7L, 10L);
    StoredLayer other = layer(2, "b", 0, 7L, 9L, 20L);

    SharedChunks shared = EMPTY.advance(1, List.of(), List.of(owner, other)).sharedChunks();

    assertThat(List.of(7L, 9L, 20L))
        .filteredOn(mark -> shared.isBorrowed(other, mark))
        .containsExactly(7L);
    assertThat(shared.isBorrowed(owner, 7)).isFalse();
  }

  private static StoredLayer layer(long id, String segment, int schema, Long... sketch) {
    var file = new FileReference(null, "file:///a.rrd", 1L, "1");
    var schemaId = new SchemaId(ByteBuffer.allocate(32).putInt(schema).array());
    var packed = new PackEntry("pack", 2L, new Span(0L, 1, 0), new Span(1L, 1, 0));
    return new StoredLayer(
        id,
        1,
        0,
        new Layer(
            segment,
            "layer-" + id,
            file,
            segment,
            schemaId,
            1L,
            1L,
            false,
            List.of(sketch),
            packed));
  }
}
