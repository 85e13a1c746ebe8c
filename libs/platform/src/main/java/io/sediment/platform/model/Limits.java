package io.sediment.platform.model;

import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.ErrorCode;

/** The bounds and defaults on which more than one service must agree. */
public final class Limits {
  public static final String DEFAULT_LAYER = "base";

  /** One request is decided in one transaction, in memory. */
  public static final int LAYERS_PER_REQUEST = 100_000;

  public static final int RECORD_BYTES = 8 << 20;

  private Limits() {}

  public static void checkLayerCount(long layers) {
    if (layers > LAYERS_PER_REQUEST) {
      throw CatalogException.of(
          ErrorCode.TOO_LARGE,
          "A request can change %,d layers at most. Split it into several.",
          LAYERS_PER_REQUEST);
    }
  }

  public static byte[] checkRecord(byte[] record) {
    if (record.length > RECORD_BYTES) {
      throw CatalogException.of(
          ErrorCode.TOO_LARGE,
          "The request needs a record of %,d bytes, and the limit is %,d. Split it into several.",
          record.length,
          RECORD_BYTES);
    }
    return record;
  }
}
