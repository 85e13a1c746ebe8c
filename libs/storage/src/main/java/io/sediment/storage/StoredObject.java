package io.sediment.storage;

import java.time.Instant;

/**
 * What a store knows of an object without reading it.
 *
 * @param stamp changes when the object does: its ETag, or a file's modification time in nanoseconds
 */
public record StoredObject(ObjectUrl url, long sizeBytes, String stamp, Instant modifiedAt) {}
