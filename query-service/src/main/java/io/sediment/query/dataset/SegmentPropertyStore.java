package io.sediment.query.dataset;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import io.sediment.datasets.Spans;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.storage.Storage;
import io.sediment.query.arrow.Batches;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.PropertiesObject;
import io.sediment.schemas.log.SetProperties;
import io.sediment.schemas.log.Span;
import io.sediment.schemas.rerun.ArrowBatch;
import io.sediment.schemas.rerun.SegmentProperties;
import io.sediment.schemas.rerun.Text;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The mutable properties of segments: one opaque Arrow row each, kept as an object in storage. */
@Singleton
public final class SegmentPropertyStore {
  private static final int MAX_BYTES = 16 << 20;

  private final Database database;
  private final Storage storage;
  private final Writes writes;
  private final SecureRandom random = new SecureRandom();

  SegmentPropertyStore(Database database, Storage storage, Writes writes) {
    this.database = database;
    this.storage = storage;
    this.writes = writes;
  }

  /** Returns the new revision. */
  public long set(
      Entry dataset, String segment, ArrowBatch batch, @Nullable Long expectedRevision) {
    if (Math.max(batch.getSerializedSize(), batch.getUncompressedBytes()) > MAX_BYTES) {
      throw CatalogException.of(
          ErrorCode.TOO_LARGE, "A segment's properties may have %,d bytes at most.", MAX_BYTES);
    }
    int rows = Batches.read(batch).rows();
    if (rows != 1) {
      throw CatalogException.invalid("A segment's properties must be one row, not %d.", rows);
    }
    byte[] content = batch.toByteArray();
    var object =
        new PropertiesObject(
            random.nextLong() | 1, "properties/" + Tuid.random(), Spans.of(0, content));
    // Stored first: an orphan can be swept, but an event without its object breaks readers.
    storage.write(object.getKey(), UnsafeByteOperations.unsafeWrap(content));
    writes.command(new SetProperties(dataset.id().toString(), segment, object, expectedRevision));
    return object.getRevision();
  }

  public Optional<SegmentProperties> find(Entry dataset, String segment) {
    return database
        .first(
            """
            SELECT object FROM (
              SELECT object FROM segment_properties
              WHERE entry = ? AND md5(segment) = md5(?) AND segment = ? AND version <= ?
              ORDER BY version DESC LIMIT 1) newest
            WHERE object IS NOT NULL""",
            Database.stored(PropertiesObject.class),
            dataset.id().toString(),
            segment,
            segment,
            dataset.version())
        .map(
            object ->
                SegmentProperties.newBuilder()
                    .setSegment(Text.newBuilder().setValue(segment))
                    .setBatch(read(object))
                    .setRevision(object.getRevision())
                    .build());
  }

  private ArrowBatch read(PropertiesObject object) {
    Span span = object.getContent();
    try {
      return ArrowBatch.parseFrom(
          Spans.read(storage.store(), storage.own(object.getKey()), span.getLength(), List.of(span))
              .get(0));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(
          object.getKey() + " passed its checksum, yet is malformed", e);
    }
  }
}
