package io.sediment.rrd;

import io.sediment.schemas.pack.ChunkIndex;
import io.sediment.schemas.pack.Coverage;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks for columns that change type, which a footer hides: it gives each column the type of its
 * first chunk. Reads only the schemas of later chunks, and of a remote file only a sample of them.
 */
final class TypeCheck {
  private static final int FIRST_PEEK_BYTES = 2 << 10;
  private static final int PEEK_GROWTH = 8;
  private static final int REMOTE_TAIL_BYTES = 256 << 10;
  private static final int REMOTE_READS = 8;

  private final Input input;
  private int remoteReadsLeft = REMOTE_READS;

  private record EntityComponent(int entity, String component) {}

  TypeCheck(Input input) {
    this.input = input;
  }

  static void compare(RecordingSchema schema, ChunkSchema chunk) {
    compare(schema, chunk.indexes());
    compare(schema, chunk.components());
  }

  private static void compare(RecordingSchema schema, List<ChunkSchema.Placed> columns) {
    for (ChunkSchema.Placed placed : columns) {
      Column first = schema.column(placed.column().name());
      if (first != null) {
        first.checkContinuedBy(placed.column());
      }
    }
  }

  void check(RecordingSchema schema, ChunkIndex chunks) {
    BitSet suspects = repeatingComponents(chunks);
    // All entities share a timeline, so it can change type from one of them to the next.
    for (Coverage coverage : chunks.getCoveragesList()) {
      for (int i = 1; !coverage.hasComponent() && i < coverage.getChunksCount(); i++) {
        if (isCheap(chunks.getOffsets(coverage.getChunks(i)))) {
          suspects.set(coverage.getChunks(i));
        }
      }
    }
    if (input.isRemote()) {
      suspects.and(lastOfEachEntity(chunks));
    }
    for (int chunk = suspects.nextSetBit(0); chunk >= 0; chunk = suspects.nextSetBit(chunk + 1)) {
      SchemaMessage message =
          FooterReader.holdsProperties(chunks, chunk)
              ? null
              : peek(chunks.getOffsets(chunk), chunks.getSizes(chunk));
      if (message != null) {
        compare(schema, ChunkSchema.of(message).schema());
      }
    }
  }

  /** The chunks that have a component which an earlier chunk of their entity has too. */
  private static BitSet repeatingComponents(ChunkIndex chunks) {
    BitSet repeating = new BitSet();
    Map<EntityComponent, Integer> earliest = new HashMap<>();
    for (Coverage coverage : chunks.getCoveragesList()) {
      for (int i = 0; coverage.hasComponent() && i < coverage.getChunksCount(); i++) {
        int chunk = coverage.getChunks(i);
        if (!repeating.get(chunk)) {
          EntityComponent key =
              new EntityComponent(chunks.getEntities(chunk), coverage.getComponent().getName());
          Integer other = earliest.putIfAbsent(key, chunk);
          if (other != null && other != chunk) {
            repeating.set(Math.max(other, chunk));
            earliest.put(key, Math.min(other, chunk));
          }
        }
      }
    }
    return repeating;
  }

  private static BitSet lastOfEachEntity(ChunkIndex chunks) {
    BitSet last = new BitSet();
    BitSet entities = new BitSet();
    for (int chunk = chunks.getEntitiesCount() - 1; chunk >= 0; chunk--) {
      last.set(chunk, !entities.get(chunks.getEntities(chunk)));
      entities.set(chunks.getEntities(chunk));
    }
    return last;
  }

  private boolean isCheap(long offset) {
    return !input.isRemote() || offset >= input.size() - REMOTE_TAIL_BYTES;
  }

  /** Null if the remote reads are used up. */
  private @Nullable SchemaMessage peek(long offset, long sizeBytes) {
    for (long wanted = FIRST_PEEK_BYTES;
        isCheap(offset) || remoteReadsLeft-- > 0;
        wanted *= PEEK_GROWTH) {
      long length = Math.min(wanted, sizeBytes);
      Optional<SchemaMessage> message =
          input.withBody(
              offset,
              length,
              start ->
                  Optional.ofNullable(ChunkEnvelope.parse(start, sizeBytes))
                      .map(envelope -> envelope.payload().schema()));
      if (message.isPresent()) {
        return message.get();
      }
      if (length == sizeBytes) {
        throw RrdException.damaged("the chunk at byte " + offset + " ends inside its schema");
      }
    }
    return null;
  }
}
