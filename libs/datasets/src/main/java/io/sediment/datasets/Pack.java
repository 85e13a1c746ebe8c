package io.sediment.datasets;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.PackEntry;
import io.sediment.schemas.log.Span;
import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Summary;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One immutable object with what was learned from many layers: all their summaries, then all their
 * chunk indexes, so that a segment table is read without the indexes. The log says what lies where.
 */
public record Pack(String key, ByteString bytes, List<PackEntry> entries) {
  /** One layer's serialized {@code Summary} and {@code ChunkIndex}. */
  public static final class Item {
    private final byte[] summary;
    private final byte[] chunks;

    public Item(Summary summary, ChunkIndex chunks) {
      this.summary = summary.toByteArray();
      this.chunks = chunks.toByteArray();
    }

    public long sizeBytes() {
      return (long) summary.length + chunks.length;
    }
  }

  public static String newKey() {
    return "packs/" + Tuid.random() + ".pack";
  }

  public static Pack of(List<Item> items) {
    String key = newKey();
    var bytes = new byte[Math.toIntExact(items.stream().mapToLong(Item::sizeBytes).sum())];
    ByteBuffer summaries = ByteBuffer.wrap(bytes);
    ByteBuffer indexes =
        ByteBuffer.wrap(bytes).position(items.stream().mapToInt(item -> item.summary.length).sum());
    var entries = new ArrayList<PackEntry>(items.size());
    for (Item item : items) {
      entries.add(
          new PackEntry(
              key, (long) bytes.length, put(summaries, item.summary), put(indexes, item.chunks)));
    }
    return new Pack(key, UnsafeByteOperations.unsafeWrap(bytes), entries);
  }

  private static Span put(ByteBuffer section, byte[] content) {
    Span span = Spans.of(section.position(), content);
    section.put(content);
    return span;
  }
}
