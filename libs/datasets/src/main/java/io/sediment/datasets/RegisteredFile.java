package io.sediment.datasets;

import io.sediment.storage.ObjectUrl;
import org.jspecify.annotations.Nullable;

/** A layer's file, and what tells whether it has changed since it was registered. */
public record RegisteredFile(ObjectUrl url, long sizeBytes, @Nullable String stamp) {}
