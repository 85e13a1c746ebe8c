package io.sediment.tables;

/** How many rows a request wrote, and how many it deleted or replaced. */
record Counts(long written, long removed) {}
